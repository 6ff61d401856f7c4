program compare_one
  use, intrinsic :: iso_fortran_env, only: real64
  implicit none
  real(real64) :: x, y
  character(len=1000) :: a, b
  character(len=:), allocatable :: text

  read (*, '(a)') a
  read (*, '(a)') b
  a = without(a, '"')
  b = without(b, '"')
  text = translated(trim(a) // ' ' // b, ',', '.')
  read (text, *) x, y
  if (x == y) then
    print '(a)', 'None'
  else
    print '(a)', trim(merge(a, b, x > y))
  end if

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

  function without(string, set) result(kept)
    character(len=*), intent(in) :: string, set
    character(len=len_trim(string)) :: kept

    kept = ''
    if (string /= '') write (kept, '(*(a))') pack(characters(string), index(set, characters(string)) == 0)
  end function without

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program compare_one
