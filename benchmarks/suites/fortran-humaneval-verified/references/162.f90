program string_to_md5
  use, intrinsic :: iso_fortran_env, only: int64, real64
  implicit none
  integer(int64), parameter :: word = 2_int64**32
  integer, parameter :: shifts(0:3, 0:3) = reshape([7, 12, 17, 22, 5, 9, 14, 20, 4, 11, 16, 23, 6, 10, 15, 21], [4, 4])
  integer(int64), allocatable :: bytes(:)
  integer(int64) :: state(4), a, b, c, d, f
  character(len=1000) :: s
  character(len=32) :: digest
  integer :: n, i, j, k, first

  read (*, '(a)', advance='no', size=n, iostat=k) s
  if (n == 0) then
    print '(a)', 'None'
    stop
  end if
  bytes = [integer(int64) :: (iachar(s(i:i)), i = 1, n), 128, (0, i = 1, modulo(55 - n, 64))]
  bytes = [bytes, (ibits(8_int64 * n, 8 * i, 8), i = 0, 7)]
  state = [int(z'67452301', int64), int(z'efcdab89', int64), int(z'98badcfe', int64), int(z'10325476', int64)]
  do first = 1, size(bytes), 64
    a = state(1)
    b = state(2)
    c = state(3)
    d = state(4)
    do i = 0, 63
      select case (i / 16)
      case (0)
        f = ior(iand(b, c), iand(not(b), d))
        k = i
      case (1)
        f = ior(iand(d, b), iand(not(d), c))
        k = 5 * i + 1
      case (2)
        f = ieor(ieor(b, c), d)
        k = 3 * i + 5
      case default
        f = ieor(c, ior(b, not(d)))
        k = 7 * i
      end select
      k = first + 4 * mod(k, 16)
      f = f + a + int(abs(sin(real(i + 1, real64))) * word, int64) + sum(bytes(k:k + 3) * 256_int64**[0, 1, 2, 3])
      a = d
      d = c
      c = b
      b = modulo(b + ishftc(modulo(f, word), shifts(mod(i, 4), i / 16), 32), word)
    end do
    state = modulo(state + [a, b, c, d], word)
  end do
  write (digest, '(16z2.2)') ((ibits(state(i), 8 * j, 8), j = 0, 3), i = 1, 4)
  print '(a)', translated(digest, 'ABCDEF', 'abcdef')

contains

  function translated(string, from, to)
    character(len=*), intent(in) :: string, from, to
    character(len=len_trim(string)) :: translated
    integer :: places(len_trim(string)), at

    places = index(from, characters(string))
    translated = string
    do at = 1, size(places)
      if (places(at) /= 0) translated(at:at) = to(places(at):places(at))
    end do
  end function translated

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program string_to_md5
