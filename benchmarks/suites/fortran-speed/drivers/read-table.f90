program driver
  use, intrinsic :: iso_fortran_env, only: real64
  use seeded, only: start, draw, summarise
  use table_input, only: read_rows
  implicit none
  character(4), parameter :: exponents(0:7) = ['    ', '    ', '    ', 'E-07', 'e+12', 'D-21', 'e5  ', 'd+0 ']
  integer, parameter :: exponent_length(0:7) = len_trim(exponents), power(0:7) = [0, 0, 0, -7, 12, -21, 5, 0]
  character(2), parameter :: separators(0:3) = ['  ', '  ', ', ', ', ']
  character(4) :: digits(0:9999)
  character(80), allocatable :: lines(:)
  integer, allocatable :: pieces(:, :, :)
  real(real64), allocatable :: x(:, :), scale(:, :), total(:, :)
  real(real64) :: tens(-30:30)
  integer :: seed, n, batches, batch, i, j
  read *, seed, n, batches
  call start(seed)
  allocate (lines(n), pieces(2, 4, n), x(4, n), scale(4, n), total(4, n))
  do i = 0, 9999
    digits(i) = achar(48 + i / 1000)//achar(48 + mod(i / 100, 10))//achar(48 + mod(i / 10, 10))//achar(48 + mod(i, 10))
  end do
  tens = [(10.0_real64**i, i=-30, 30)]
  x = 7
  total = 0
  do batch = 1, batches
    call draw(pieces, 8 * n, 10**8)
    do i = 1, n
      call compose(pieces(:, :, i), lines(i), scale(:, i))
    end do
    call read_rows(n, lines, x)
    total = total + x * scale
  end do
  call summarise(total, 4 * n)
contains
  ! Each part is copied whole and then partly overwritten, which is far cheaper than reading it back will be.
  ! `scale` brings a number below 1, so that small ones count as much as large ones.
  subroutine compose(pieces, line, scale)
    integer, intent(in) :: pieces(2, 4)
    character(80), intent(out) :: line
    real(real64), intent(out) :: scale(4)
    integer :: at, style, whole, suffix
    at = 1
    do j = 1, 4
      style = (pieces(1, j) - 1) / 10000
      whole = 1 + ibits(style, 1, 2)
      suffix = ibits(style, 6, 3)
      line(at:at + 1) = separators(merge(0, ibits(style, 9, 2), j == 1))
      at = at + 1 + ibits(style, 9, 1)
      line(at:at) = '-'
      at = at + ibits(style, 0, 1)
      line(at:at + 3) = digits(mod(pieces(1, j) - 1, 10000))
      at = at + whole
      line(at:at) = '.'
      line(at + 1:at + 4) = digits((pieces(2, j) - 1) / 10000)
      line(at + 5:at + 8) = digits(mod(pieces(2, j) - 1, 10000))
      at = at + 2 + ibits(style, 3, 3)
      line(at:at + 3) = exponents(suffix)
      at = at + exponent_length(suffix)
      scale(j) = tens(-whole - power(suffix))
    end do
    line(at:) = ''
  end subroutine
end program
