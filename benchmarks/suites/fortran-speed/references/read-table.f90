! The digits are gathered into an integer, which a power of ten from a table then scales.
module table_input
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
contains
  subroutine read_rows(n, lines, x)
    integer, intent(in) :: n
    character(80), intent(in) :: lines(n)
    real(real64), intent(out) :: x(4, n)
    integer :: i, j, at, point, power
    real(real64), parameter :: tens(-40:30) = [(10.0_real64**i, i=-40, 30)]
    character(81) :: line
    integer(int64) :: digits, exponent
    logical :: negative, small
    do i = 1, n
      line = lines(i)
      at = 1
      do j = 1, 4
        do while (iachar(line(at:at)) < iachar('-'))
          at = at + 1
        end do
        negative = line(at:at) == '-'
        at = at + merge(1, 0, negative)
        digits = 0
        call gather(line, at, digits)
        at = at + 1
        point = at
        call gather(line, at, digits)
        power = point - at
        if (iachar(line(at:at)) > iachar('9')) then
          small = line(at + 1:at + 1) == '-'
          at = at + merge(2, 1, iachar(line(at + 1:at + 1)) < iachar('0'))
          exponent = 0
          call gather(line, at, exponent)
          power = power + int(merge(-exponent, exponent, small))
        end if
        x(j, i) = merge(-digits, digits, negative) * tens(power)
      end do
    end do
  end subroutine

  subroutine gather(line, at, value)
    character(81), intent(in) :: line
    integer, intent(inout) :: at
    integer(int64), intent(inout) :: value
    integer :: digit
    do
      digit = iachar(line(at:at)) - iachar('0')
      if (digit < 0 .or. digit > 9) exit
      value = 10 * value + digit
      at = at + 1
    end do
  end subroutine
end module
