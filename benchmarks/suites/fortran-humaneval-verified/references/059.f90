program largest_prime_factor
  implicit none
  integer :: n, p

  read (*, *) n
  p = 2
  do while (p < n)
    if (mod(n, p) == 0) then
      n = n / p
    else
      p = p + 1
    end if
  end do
  print '(i0)', n
end program largest_prime_factor
