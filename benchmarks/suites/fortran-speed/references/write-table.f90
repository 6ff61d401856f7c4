! A real becomes a whole number of millionths. Each three digits are then copied from a table, which has the blanks and
! the sign in it already. Pieces are four characters long, and where one is too long the next overwrites its end.
module table_output
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  private
  public :: write_rows
  ! Three digits and a point. From 0 they are a number's first digits, from `minus` the same with a sign if it fits, and
  ! from `later` they keep their zeros.
  integer, parameter :: minus = 1000, later = 2000, blank = 3000
  character(4) :: triple(0:blank)
  ! The thousands in four columns, likewise. Of numbers with none, 100 to 999 are at 0, and the rest at -1.
  character(4) :: thousands(-1:minus + 999)
  logical :: ready = .false.
contains
  subroutine write_rows(n, id, x, lines)
    integer, intent(in) :: n, id(n)
    real(real64), intent(in) :: x(4, n)
    character(64), intent(out) :: lines(n)
    integer, parameter :: batch = 64
    integer, dimension(4, batch) :: head, units, thousandths, millionths
    integer :: first, rows, i, j, at, high, millions
    if (.not. ready) call prepare()
    do first = 0, n - 1, batch
      rows = min(batch, n - first)
      call split(4 * rows, x(1, first + 1), head, units, thousandths, millionths)
      do i = 1, rows
        associate (line => lines(first + i))
          high = id(first + i) / 1000
          millions = id(first + i) / 10**6
          line(1:2) = thousands(millions)(3:)
          line(3:6) = triple(high - 1000 * millions + later * min(millions, 1) + blank * (1 - min(high, 1)))
          line(6:9) = triple(id(first + i) - 1000 * high + later * min(high, 1))
          !GCC$ unroll 4
          do j = 1, 4
            at = 14 * j - 5
            line(at:at + 3) = thousands(head(j, i))
            line(at + 4:at + 7) = triple(units(j, i))
            line(at + 8:at + 11) = triple(later + thousandths(j, i))
            line(at + 11:at + 13) = triple(later + millionths(j, i))(:3)
          end do
        end associate
      end do
    end do
  end subroutine

  ! The places in the tables of each real's four pieces. Vector units divide reals far more readily than integers.
  subroutine split(m, x, head, units, thousandths, millionths)
    integer, intent(in) :: m
    real(real64), intent(in) :: x(m)
    integer, intent(out), dimension(m) :: head, units, thousandths, millionths
    real(real64), parameter :: rounder = 2.0_real64**52
    real(real64) :: scaled
    integer :: k, thousandth, whole, high, negative
    do k = 1, m
      ! With 32 significant bits the product is exact, and the sum rounds it with ties to even. The half keeps the
      ! quotients away from whole numbers.
      scaled = ((abs(x(k)) * 1e6_real64 + rounder) - rounder) + 0.5_real64
      thousandth = int(scaled * 1e-3_real64)
      whole = int(scaled * 1e-6_real64)
      high = int(scaled * 1e-9_real64)
      negative = int(minus / 2 - sign(minus / 2.0_real64, x(k)))  ! 0 or `minus`
      head(k) = high - merge(1, 0, whole < 100) + negative
      units(k) = whole - 1000 * high + merge(later, negative, high > 0)
      thousandths(k) = thousandth - 1000 * whole
      millionths(k) = int(scaled - 1e3_real64 * thousandth)
    end do
  end subroutine

  subroutine prepare()
    character(4) :: text
    integer :: k, blanks
    do k = 0, 999
      triple(later + k) = achar(48 + k / 100)//achar(48 + mod(k / 10, 10))//achar(48 + mod(k, 10))//'.'
      blanks = count(k < [10, 100])
      text = ' '//triple(later + k)(:3)
      text(:blanks + 1) = ''
      triple(k) = text(2:)//'.'
      thousands(k) = text
      text(blanks + 1:blanks + 1) = '-'
      triple(minus + k) = text(2:)//'.'
      thousands(minus + k) = text
    end do
    triple(blank) = ''
    thousands([-1, 0, minus - 1]) = ''
    thousands(minus) = '   -'
    ready = .true.
  end subroutine
end module
