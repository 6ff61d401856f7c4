program is_equal_to_sum_even
  implicit none
  integer :: n

  read (*, *) n
  print '(a)', trim(merge('true ', 'false', mod(n, 2) == 0 .and. n >= 8))
end program is_equal_to_sum_even
