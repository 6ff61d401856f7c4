program legacy_common
  implicit none
  type :: generator
    integer :: cell(12)  ! M is cells 1 to 9, L is 10 to 12, and IW is 8 to 11
    integer :: calls = 0
  end type generator
  type(generator) :: state
  integer :: seeds(12), n, k, drawn
  integer, allocatable :: choices(:)

  read (*, *) seeds, n
  allocate (choices(n))
  read (*, *) choices
  state = generator(seeds(12:1:-1))
  do k = 1, n
    call advance(state, choices(k), drawn)
    print *, drawn
  end do

contains

  pure subroutine advance(g, j, next)
    type(generator), intent(inout) :: g
    integer, intent(in) :: j
    integer, intent(out) :: next
    integer :: i, at

    g%calls = g%calls + 1
    i = mod(g%calls, 3)
    at = i + 1 + 3 * (j - 1)
    g%cell(at) = mod(g%cell(at) * g%cell(10 + i) + g%cell(7 + j), 1009)
    g%cell(12 - j) = mod(g%cell(12 - j) - g%cell(j + 3 * i) + g%calls, 1009)
    next = g%cell(at) + g%cell(9 + j)
  end subroutine advance
end program legacy_common
