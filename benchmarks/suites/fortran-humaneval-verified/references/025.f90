program factorize
  implicit none
  integer :: n, p

  read (*, *) n
  p = 2
  do while (n /= 1)
    if (mod(n, p) == 0) then
      write (*, '(i0, 1x)', advance='no') p
      n = n / p
    else
      p = p + 1
    end if
  end do
end program factorize
