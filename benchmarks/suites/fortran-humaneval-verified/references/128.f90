program prod_signs
  implicit none
  integer :: n
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  if (n == 0) then
    print '(a)', 'None'
  else
    print '(i0)', sum(abs(a)) * product(max(-1, min(1, a)))
  end if
end program prod_signs
