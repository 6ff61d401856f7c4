program sort_array
  implicit none
  integer :: n
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  if (n == 0) stop
  if (mod(a(1) + a(n), 2) == 1) then
    print '(*(i0, :, 1x))', sorted(a)
  else
    print '(*(i0, :, 1x))', -sorted(-a)
  end if

contains

  function sorted(values) result(ordered)
    integer, intent(in) :: values(:)
    integer :: ordered(size(values)), at, from
    logical :: left(size(values))

    left = .true.
    do at = 1, size(values)
      from = minloc(values, dim=1, mask=left)
      ordered(at) = values(from)
      left(from) = .false.
    end do
  end function sorted
end program sort_array
