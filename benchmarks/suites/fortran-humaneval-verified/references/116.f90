program sort_array
  implicit none
  integer :: n, k
  integer, allocatable :: a(:)
  logical, allocatable :: left(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  a = sorted(a)
  allocate (left(n), source=.true.)
  do while (any(left))
    k = minloc(popcnt(abs(a)), dim=1, mask=left)
    write (*, '(i0, 1x)', advance='no') a(k)
    left(k) = .false.
  end do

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
