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
    integer :: at, place

    translated = string
    do at = 1, len(translated)
      place = index(from, string(at:at))
      if (place /= 0) translated(at:at) = to(place:place)
    end do
  end function translated
end program simplify
