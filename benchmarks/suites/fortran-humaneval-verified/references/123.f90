program get_odd_collatz
  implicit none
  integer :: n
  integer, allocatable :: out(:)

  read (*, *) n
  out = [1]
  do while (n /= 1)
    if (mod(n, 2) == 1) then
      out = [out, n]
      n = 3 * n + 1
    else
      n = n / 2
    end if
  end do
  print '(*(i0, :, 1x))', sorted(out)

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
end program get_odd_collatz
