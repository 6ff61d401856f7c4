program formula
  implicit none
  integer(8) :: n, i, total
  read *, n
  i = mod(n, 1000003_8)
  total = mod(i * (i + 1) * (2 * i + 1) / 6, 1000003_8)
  print *, total
end program formula
