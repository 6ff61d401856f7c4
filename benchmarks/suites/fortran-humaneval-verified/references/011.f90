program string_xor
  implicit none
  character(len=1000) :: a, b
  integer :: i

  read (*, '(a)') a
  read (*, '(a)') b
  do i = 1, len_trim(a)
    a(i:i) = merge('0', '1', a(i:i) == b(i:i))
  end do
  print '(a)', trim(a)
end program string_xor
