program sort_array
  implicit none
  integer :: n, i, k
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  a = sorted(a)
  do k = 0, bit_size(k)
    do i = 1, n
      if (popcnt(abs(a(i))) == k) write (*, '(i0, 1x)', advance='no') a(i)
    end do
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
