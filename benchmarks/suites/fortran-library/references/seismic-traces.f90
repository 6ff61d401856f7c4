module traces
  use, intrinsic :: iso_fortran_env, only: int8, int64, real64
  implicit none
  private
  public :: read_trace
contains
  subroutine read_trace(path, k, samples)
    character(*), intent(in) :: path
    integer, intent(in) :: k
    real(real64), allocatable, intent(out) :: samples(:)
    integer(int8), allocatable :: bytes(:)
    integer :: unit, length, start, trace, n, code, width, i
    open (newunit=unit, file=path, access='stream', status='old', action='read')
    inquire (unit, size=length)
    allocate (bytes(0:length - 1))
    read (unit) bytes
    close (unit)
    start = 0
    do trace = 1, k
      if (start + 4 > length) return
      n = int(unsigned(start, 2))
      code = int(unsigned(start + 2, 2))
      width = merge(2, 4, code == 3)
      start = start + 4
      if (start + n * width > length) return
      if (trace == k) samples = [(decoded(unsigned(start + i * width, width)), i = 0, n - 1)]
      start = start + n * width
    end do
  contains
    integer(int64) function unsigned(first, count)
      integer, intent(in) :: first, count
      integer :: j
      unsigned = 0
      do j = first, first + count - 1
        unsigned = 256 * unsigned + modulo(int(bytes(j)), 256)
      end do
    end function

    real(real64) function decoded(word)
      integer(int64), intent(in) :: word
      if (code == 1) then
        decoded = scale(real(ibits(word, 0, 24), real64), 4 * (int(ibits(word, 24, 7)) - 64) - 24)
        if (btest(word, 31)) decoded = -decoded
      else
        decoded = real(word, real64)
        if (btest(word, 8 * width - 1)) decoded = decoded - 256.0_real64**width
      end if
    end function
  end subroutine
end module
