! Spheres are sorted into cells at least 1 wide. A cell meets itself and 13 of its 26 neighbours.
module spheres
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
contains
  subroutine repel(n, box, x, force, energy)
    integer, intent(in) :: n
    real(real64), intent(in) :: box, x(3, n)
    real(real64), intent(out) :: force(3, n), energy
    real(real64) :: near(3, 8 * n), shift(3), d(3), r, f
    integer :: first(0:int(box)**3), cell(n), order(n), who(8 * n), touching(8 * n + 1)
    integer :: side, c, here(3), there(3), other, offset, i, j, p, gathered, found
    side = int(box)
    first = 0
    do i = 1, n
      cell(i) = dot_product(min(int(x(:, i) * (side / box)), side - 1), [1, side, side**2])
      first(cell(i)) = first(cell(i)) + 1
    end do
    first(0) = first(0) + 1
    do c = 1, side**3
      first(c) = first(c) + first(c - 1)
    end do
    do i = 1, n
      first(cell(i)) = first(cell(i)) - 1
      order(first(cell(i))) = i
    end do
    force = 0
    energy = 0
    do c = 0, side**3 - 1
      if (first(c) == first(c + 1)) cycle
      here = [mod(c, side), mod(c / side, side), c / side**2]
      gathered = 0
      do offset = 13, 26
        there = here + [mod(offset, 3), mod(offset / 3, 3), offset / 9] - 1
        shift = merge(box, 0.0_real64, there == side) - merge(box, 0.0_real64, there < 0)
        there = there - merge(side, 0, there == side) + merge(side, 0, there < 0)
        other = dot_product(there, [1, side, side**2])
        do p = first(other), first(other + 1) - 1
          gathered = gathered + 1
          who(gathered) = order(p)
          near(:, gathered) = x(:, order(p)) + shift
        end do
      end do
      do i = 1, first(c + 1) - first(c)
        found = 0
        do j = i + 1, gathered
          touching(found + 1) = j
          found = found + merge(1, 0, sum((near(:, i) - near(:, j))**2) < 1)
        end do
        do p = 1, found
          j = touching(p)
          d = near(:, i) - near(:, j)
          r = sqrt(sum(d**2))
          f = (1 - r)**2 / r
          energy = energy + (1 - r)**3
          force(:, who(i)) = force(:, who(i)) + f * d
          force(:, who(j)) = force(:, who(j)) - f * d
        end do
      end do
    end do
    energy = energy / 3
  end subroutine
end module
