! Eight characters are read as one little-endian integer, in which the digits are found and combined with no branches.
! A number's place depends on the one before it, so several lines take turns, and the processor overlaps them.
module table_input
  use, intrinsic :: iso_fortran_env, only: int8, int64, real64
  implicit none
  private
  public :: read_rows
  integer, parameter :: batch = 32, stride = 96
  integer(int64), parameter :: bytes = int(z'0101010101010101', int64)
  ! Of the characters that occur, only digits have bit 4, and only the exponent's letters have bit 6.
  integer(int64), parameter :: digit_bits = 16 * bytes, value_bits = 15 * bytes
  ! `sign_of` is 1 for '+', -1 for '-', and else 0.
  ! An exponent's size, and its length with the letter, by the low five bits of the two characters after any sign.
  integer(int8) :: power_of(0:8191) = 0, length_of(0:8191) = 0, sign_of(0:255) = 0
  logical :: ready = .false.
contains
  subroutine read_rows(n, lines, x)
    integer, intent(in) :: n
    character(80), intent(in) :: lines(n)
    real(real64), intent(out) :: x(4, n)
    integer :: first, rows, i, j
    real(real64), parameter :: tens(-25:25) = [(10.0_real64**(i - 8), i=-25, 25)]
    real(real64), parameter :: signs(0:255) = [(merge(-1, 1, i == iachar('-')), i=0, 255)]
    character(stride * (batch + 1)) :: text
    integer(int64) :: at(batch), p, word, marks, length, whole, fraction, signed, key
    real(real64) :: number(batch)
    if (.not. ready) call prepare()
    text = ''
    do first = 0, n - 1, batch
      rows = min(batch, n - first)
      do i = 1, rows
        at(i) = stride * i
        text(stride * i:stride * i + 79) = lines(first + i)
      end do
      do j = 1, 4
        do i = 1, rows
          p = at(i)
          do  ! to the first digit
            marks = iand(eight(text, p), digit_bits)
            if (marks /= 0) exit
            p = p + 8
          end do
          p = p + shiftr(trailz(marks), 3)
          number(i) = signs(iachar(text(p - 1:p - 1)))
          word = eight(text, p)
          length = trailz(ibset(iand(not(word), digit_bits), 36))  ! 8 for each digit, and 4
          whole = iand(shiftl(word, iand(36 - length, 63_int64)), shiftr(value_bits, 32))
          ! A product adds 10 times each digit to the next, and then 100 times each pair.
          whole = iand(shiftr(whole * (10 * 2**8 + 1), 8), int(z'00FF00FF', int64))
          whole = ibits(whole * (100 * 2**16 + 1), 16, 16)
          p = p + shiftr(length, 3) + 1
          word = eight(text, p)
          marks = ibset(shiftr(iand(not(word), digit_bits), 4), 62)
          at(i) = p + shiftr(trailz(marks) + 2, 3)
          fraction = iand(iand(word, value_bits), iand(marks - 1, not(marks)))
          fraction = iand(10 * fraction + shiftr(fraction, 8), int(z'00FF00FF00FF00FF', int64))
          fraction = 100 * fraction + shiftr(fraction, 16)
          number(i) = number(i) * (whole * 10**8 + ibits(fraction, 0, 16) * 10**4 + ibits(fraction, 32, 16))
        end do
        do i = 1, rows
          word = eight(text, at(i))
          word = iand(word, -ibits(word, 6, 1))  ! 0 if there is no exponent
          signed = sign_of(ibits(word, 8, 8))
          key = iand(shiftr(word, 8 + iand(8 * signed, 8_int64)), int(z'1F1F', int64))
          x(j, first + i) = number(i) * tens(power_of(key) * ior(signed, 1_int64))
          at(i) = at(i) + length_of(key) + iand(signed, 1_int64)
        end do
      end do
    end do
  end subroutine

  subroutine prepare()
    integer :: a, b
    sign_of(iachar('+')) = 1
    sign_of(iachar('-')) = -1
    do a = 0, 9
      do b = 0, 25
        power_of(16 + a + 256 * b) = int(merge(a, 10 * a + b - 16, b < 16), int8)
        length_of(16 + a + 256 * b) = merge(2_int8, 3_int8, b < 16)
      end do
    end do
    ready = .true.
  end subroutine

  integer(int64) function eight(text, at)
    character(stride * (batch + 1)), intent(in) :: text
    integer(int64), intent(in) :: at
    character(8) :: piece
    piece = text(at:at + 7)
    eight = transfer(piece, eight)
  end function
end module
