program rounded_avg
  implicit none
  integer :: n, m, k

  read (*, *) n
  read (*, *) m
  if (n > m) then
    print '(i0)', -1
  else
    k = (n + m) / 2
    if (mod(n + m, 2) == 1) k = k + mod(k, 2)
    print '(a, b0)', '0b', k
  end if
end program rounded_avg
