program strange_sort_list
  implicit none
  integer :: n, i
  integer, allocatable :: a(:)

  read (*, *) n
  allocate (a(n))
  read (*, *) a
  a = sorted(a)
  do i = 1, n
    write (*, '(i0, 1x)', advance='no') a(merge((i + 1) / 2, n + 1 - i / 2, mod(i, 2) == 1))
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
end program strange_sort_list
