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
    integer :: at

    occurrences = count([(index(set, string(at:at)) /= 0, at = 1, len_trim(string))])
  end function occurrences
end program get_closest_vowel
