program legacy_branches
  implicit none
  integer :: n, total, reversals, last
  integer, allocatable :: values(:)

  read (*, *) n
  allocate (values(n))
  read (*, *) values
  call tally(values, total, reversals, last)
  print *, total, reversals, last

contains

  pure subroutine tally(v, total, reversals, last)
    integer, intent(in) :: v(:)
    integer, intent(out) :: total, reversals, last
    integer :: mode

    total = 0
    reversals = 0
    mode = 1
    do last = 1, size(v)
      if (v(last) < 0) then
        reversals = reversals + 1
        mode = mod(mode - v(last), 5)
      else if (v(last) == 0) then
        if (mode == 2) exit
        if (mode > 2) mode = mode - 1
      end if
      select case (mode)
      case (1, 3)
        total = total + mode * v(last) + mod(v(last), 3)
      case (2)
        total = total + mod(v(last), 3)
      case default
        total = total - v(last) / 2
      end select
    end do
  end subroutine tally
end program legacy_branches
