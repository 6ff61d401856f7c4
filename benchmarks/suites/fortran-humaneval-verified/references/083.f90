program starts_one_ends
  implicit none
  integer :: n

  read (*, *) n
  if (n == 1) then
    print '(i0)', 1
  else
    print '(i0)', 18 * 10**(n - 2)
  end if
end program starts_one_ends
