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
    integer :: at, place

    translated = string
    do at = 1, len(translated)
      place = index(from, string(at:at))
      if (place /= 0) translated(at:at) = to(place:place)
    end do
  end function translated

  function without(string, set) result(kept)
    character(len=*), intent(in) :: string, set
    character(len=:), allocatable :: kept
    integer :: at

    kept = ''
    do at = 1, len_trim(string)
      if (index(set, string(at:at)) == 0) kept = kept // string(at:at)
    end do
  end function without
end program compare_one
