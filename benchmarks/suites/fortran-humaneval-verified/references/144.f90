program simplify
  use, intrinsic :: iso_fortran_env, only: int64
  implicit none
  integer(int64) :: x(2), y(2)
  character(len=1000) :: a, b
  character(len=:), allocatable :: text

  read (*, '(a)') a
  read (*, '(a)') b
  text = translated(trim(a) // ' ' // b, '/', ' ')
  read (text, *) x, y
  print '(a)', trim(merge('true ', 'false', mod(x(1) * y(1), x(2) * y(2)) == 0))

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
end program simplify
