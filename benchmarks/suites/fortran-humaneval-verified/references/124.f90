program valid_date
  implicit none
  integer :: month, day, year, days(12)
  character(len=1000) :: s
  logical :: ok

  read (*, '(a)') s
  ok = translated(s, '123456789', '000000000') == '00-00-0000'
  if (ok) then
    read (s, '(i2, 1x, i2, 1x, i4)') month, day, year
    days = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]
    if (mod(year, 4) == 0 .and. (mod(year, 100) /= 0 .or. mod(year, 400) == 0)) days(2) = 29
    ok = month >= 1 .and. month <= 12
    if (ok) ok = day >= 1 .and. day <= days(month)
  end if
  print '(a)', trim(merge('true ', 'false', ok))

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
end program valid_date
