program decode_cyclic
  implicit none
  character(len=1000) :: s
  integer :: i

  read (*, '(a)') s
  do i = 3, len_trim(s), 3
    s(i - 2:i) = s(i:i) // s(i - 2:i - 1)
  end do
  print '(a)', trim(s)
end program decode_cyclic
