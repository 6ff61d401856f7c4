program is_multiply_prime
  implicit none
  integer :: n, p, total

  read (*, *) n
  total = 0
  p = 2
  do while (p <= n)
    if (mod(n, p) == 0) then
      total = total + 1
      n = n / p
    else
      p = p + 1
    end if
  end do
  print '(a)', trim(merge('true ', 'false', total == 3))
end program is_multiply_prime
