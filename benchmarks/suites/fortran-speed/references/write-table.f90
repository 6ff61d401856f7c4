! A real becomes a whole number of millionths, whose digits are stored from the right.
module table_output
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
contains
  subroutine write_rows(n, id, x, lines)
    integer, intent(in) :: n, id(n)
    real(real64), intent(in) :: x(4, n)
    character(64), intent(out) :: lines(n)
    real(real64) :: scaled
    integer(int64) :: millionths
    integer :: i, j, at, last, decimals
    do i = 1, n
      lines(i) = ''
      call put(lines(i), 8, id(i), at)
      do j = 1, 4
        last = 8 + 14 * j
        scaled = abs(x(j, i)) * 1e6_real64
        millionths = int(scaled + 0.5_real64, int64)
        if (abs(scaled - millionths) > 0.499_real64) then  ! too near a tie to trust the product
          write (lines(i)(last - 13:last), '(f14.6)') x(j, i)
          cycle
        end if
        decimals = int(mod(millionths, 1000000_int64))
        do at = last, last - 5, -1
          lines(i)(at:at) = achar(48 + mod(decimals, 10))
          decimals = decimals / 10
        end do
        lines(i)(last - 6:last - 6) = '.'
        call put(lines(i), last - 7, int(millionths / 1000000), at)
        if (x(j, i) < 0) lines(i)(at:at) = '-'
      end do
    end do
  end subroutine

  ! Ends the digits of `value` in column `last`. `at` is the column before them.
  subroutine put(line, last, value, at)
    character(64), intent(inout) :: line
    integer, value :: last, value
    integer, intent(out) :: at
    at = last
    do
      line(at:at) = achar(48 + mod(value, 10))
      value = value / 10
      at = at - 1
      if (value == 0) exit
    end do
  end subroutine
end module
