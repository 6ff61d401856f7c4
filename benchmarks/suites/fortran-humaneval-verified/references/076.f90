program is_simple_power
  implicit none
  integer :: x, n

  read (*, *) x
  read (*, *) n
  do while (n > 1 .and. x >= n)
    if (mod(x, n) /= 0) exit
    x = x / n
  end do
  print '(a)', trim(merge('true ', 'false', x == 1))
end program is_simple_power
