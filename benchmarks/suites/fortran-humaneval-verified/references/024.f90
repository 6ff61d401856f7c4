program largest_divisor
  implicit none
  integer :: n, k

  read (*, *) n
  k = n - 1
  do while (mod(n, k) /= 0)
    k = k - 1
  end do
  print '(i0)', k
end program largest_divisor
