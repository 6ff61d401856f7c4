program unique
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  print '(*(i0, :, 1x))', sorted(pack(a, [(findloc(a, a(i), dim=1) == i, i = 1, n)]))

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
end program unique
