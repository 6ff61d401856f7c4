program common_elements
  implicit none
  integer :: n, m, i
  integer, allocatable :: a(:), b(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  read (*, *) m
  allocate (b(m))
  read (*, *) b
  print '(*(i0, :, 1x))', sorted(pack(a, [(findloc(a, a(i), dim=1) == i .and. any(b == a(i)), i = 1, n)]))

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
end program common_elements
