! One stream of pseudo-random numbers, which makes a task's data and weighs its results.
module seeded
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  private
  public :: start, fill, draw, summarise, checksum
  integer(int64), parameter :: mask = 2_int64**32 - 1
  integer(int64) :: used = 0
contains
  subroutine start(seed)
    integer, intent(in) :: seed
    used = seed
  end subroutine

  ! Reals between -1 and 1.
  subroutine fill(x, n)
    integer, intent(in) :: n
    real(real64), intent(out) :: x(n)
    integer :: i
    do i = 1, n
      x(i) = uniform(used + i)
    end do
    used = used + n
  end subroutine

  ! Integers from 1 to top.
  subroutine draw(k, n, top)
    integer, intent(in) :: n, top
    integer, intent(out) :: k(n)
    integer :: i
    do i = 1, n
      k(i) = 1 + int(shiftr(bits(used + i) * top, 32))
    end do
    used = used + n
  end subroutine

  ! Prints the 2-norm of x, and two randomly weighted sums of x over that norm.
  subroutine summarise(x, n)
    integer, intent(in) :: n
    real(real64), intent(in) :: x(n)
    real(real64) :: w, squares, first, second
    integer :: i
    squares = 0
    first = 0
    second = 0
    do i = 1, n
      w = uniform(used + i)
      squares = squares + x(i)**2
      first = first + w * x(i)
      second = second + (2 * abs(w) - 1) * x(i)
    end do
    used = used + n
    print '(3es25.16e3)', sqrt(squares), [first, second] / sqrt(max(squares, tiny(w)))
  end subroutine

  ! A randomly weighted sum of integers that are not negative.
  integer(int64) function checksum(k, n)
    integer, intent(in) :: n, k(n)
    integer :: i
    checksum = 0
    do i = 1, n
      checksum = iand(checksum + k(i) * ior(shiftr(bits(used + i), 1), 1_int64), 2_int64**48 - 1)
    end do
    used = used + n
  end function

  pure real(real64) function uniform(place)
    integer(int64), intent(in) :: place
    uniform = (bits(place) + 0.5_real64) / 2.0_real64**31 - 1
  end function

  pure integer(int64) function bits(place)
    integer(int64), intent(in) :: place
    bits = iand(place * 1540483477, mask)
    bits = iand(ieor(bits, shiftr(bits, 16)) * 73244475, mask)
    bits = iand(ieor(bits, shiftr(bits, 16)) * 73244475, mask)
  end function
end module
