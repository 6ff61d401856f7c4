program digit_sum
  implicit none
  character(len=1000) :: s
  integer :: i, total

  read (*, '(a)') s
  total = 0
  do i = 1, len_trim(s)
    if (s(i:i) >= 'A' .and. s(i:i) <= 'Z') total = total + iachar(s(i:i))
  end do
  print '(i0)', total
end program digit_sum
