program get_closest_vowel
  implicit none
  character(len=*), parameter :: vowels = 'aeiouAEIOU'
  character(len=1000) :: s
  integer :: i
  character(len=:), allocatable :: text

  read (*, '(a)') s
  text = ''
  do i = 2, len_trim(s) - 1
    if (scan(s(i:i), vowels) /= 0 .and. occurrences(s(i - 1:i + 1), vowels) == 1) text = s(i:i)
  end do
  print '(a)', text

contains

  integer function occurrences(string, set)
    character(len=*), intent(in) :: string, set

    occurrences = count(index(set, characters(string)) /= 0)
  end function occurrences

  function characters(string)
    character(len=*), intent(in) :: string
    character :: characters(len_trim(string))

    characters = transfer(string, 'a', size(characters))
  end function characters
end program get_closest_vowel
