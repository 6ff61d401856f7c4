program greatest_common_divisor
  implicit none
  integer :: a, b, k

  read (*, *) a
  read (*, *) b
  do while (b /= 0)
    k = mod(a, b)
    a = b
    b = k
  end do
  print '(i0)', abs(a)
end program greatest_common_divisor
