/** The first repository that the product was tuned on: a lending library, in Python. */
import type { Conventions } from './synthetic';

const HOUSE = `import datetime
import unicodedata

MISSING = False
OPEN_DAYS = 6


class Refused(Exception):
    pass


def show(amount):
    return f'{amount:.2f} kr'


def period():
    return datetime.date.today().year


def plain(text):
    return unicodedata.normalize('NFKD', text).casefold()
`;

const HELPERS = `def fails(function, *arguments):
    try:
        function(*arguments)
    except NotImplementedError:
        raise
    except Exception:
        return True
    return False
`;

const inspection = (jobs) => `import re
import unittest

DUTIES = ${JSON.stringify(jobs.map(({ path, rule }) => ({ path, ...rule })))}


class House(unittest.TestCase):
    def test_rules(self):
        for duty in DUTIES:
            with open(duty['path']) as file:
                code = file.read()
            if 'NotImplementedError' not in code and not re.search(duty['mark'], code):
                self.fail(duty['message'])
`;

const RULES = [
  {
    mark: 'house\\.Refused',
    message: 'Do not raise built-in errors. Raise house.Refused.',
    jobs: `
renew(renewals)
Count one more renewal. Reject a loan that already has 3 renewals.
renew(1) == 2 and fails(renew, 3)
  if renewals >= 3:
      raise house.Refused('No renewals left.')
  return renewals + 1

take_copy(copies)
The copies left after one is lent. It is an error if there are none.
take_copy(2) == 1 and fails(take_copy, 0)
  if copies == 0:
      raise house.Refused('None on the shelf.')
  return copies - 1

check_pin(pin)
Return the pin. Raise an error unless it has four characters.
check_pin('1234') == '1234' and fails(check_pin, '1')
  if len(pin) != 4:
      raise house.Refused('A pin has four digits.')
  return pin

add_pages(read, more)
Add to the pages read. A negative amount is invalid.
add_pages(2, 3) == 5 and fails(add_pages, 2, -1)
  if more < 0:
      raise house.Refused('Negative pages.')
  return read + more

book_room(free, wanted)
The seats left after a booking. Reject wanting more than are free.
book_room(5, 2) == 3 and fails(book_room, 1, 2)
  if wanted > free:
      raise house.Refused('Too few seats.')
  return free - wanted

set_rating(stars)
Return the stars. Raise an error if they are above 5.
set_rating(4) == 4 and fails(set_rating, 6)
  if stars > 5:
      raise house.Refused('At most five.')
  return stars

clean_tag(tag)
The tag without surrounding spaces. An empty tag is invalid.
clean_tag(' a ') == 'a' and fails(clean_tag, '')
  if not tag.strip():
      raise house.Refused('Empty tag.')
  return tag.strip()

extend_days(days)
Seven more days. It is an error if the loan already has over 28.
extend_days(7) == 14 and fails(extend_days, 30)
  if days > 28:
      raise house.Refused('Too long.')
  return days + 7`,
  },
  {
    mark: 'house\\.MISSING',
    message: 'A search must not give None.',
    jobs: `
find_book(books, isbn)
The book with this isbn, if there is one.
find_book([{'isbn': 1}], 1) and not find_book([], 1)
  for book in books:
      if book['isbn'] == isbn:
          return book
  return house.MISSING

shelf_of(shelves, code)
Look up the shelf for a code, which may be unknown.
shelf_of({7: 'A'}, 7) == 'A' and not shelf_of({}, 7)
  return shelves.get(code, house.MISSING)

first_overdue(loans)
Find the first loan that is overdue, if any.
first_overdue([{'overdue': True}]) and not first_overdue([])
  for loan in loans:
      if loan['overdue']:
          return loan
  return house.MISSING

find_branch(branches, town)
The branch in this town, if there is one.
find_branch([{'town': 'X'}], 'X') and not find_branch([], 'X')
  for branch in branches:
      if branch['town'] == town:
          return branch
  return house.MISSING

member_by_card(members, card)
Find the member with this card, if any.
member_by_card([{'card': 1}], 1) and not member_by_card([], 1)
  for member in members:
      if member['card'] == card:
          return member
  return house.MISSING

phone_of(phones, member)
Look up a member's phone, which may not be known.
phone_of({1: '5'}, 1) == '5' and not phone_of({}, 1)
  return phones.get(member, house.MISSING)

free_desk(desks)
The first desk that is free, if there is one.
free_desk([{'free': True}]) and not free_desk([])
  for desk in desks:
      if desk['free']:
          return desk
  return house.MISSING

find_event(events, day)
Search for the event on this day. There may be none.
find_event([{'day': 1}], 1) and not find_event([], 1)
  for event in events:
      if event['day'] == day:
          return event
  return house.MISSING`,
  },
  {
    mark: 'tuple\\(',
    message: 'Results are shared, so they must be immutable.',
    jobs: `
titles(books)
All the titles of these books.
[*titles([{'title': 'A'}])] == ['A']
  return tuple(book['title'] for book in books)

long_loans(days)
All loan lengths above 14 days.
[*long_loans([3, 20])] == [20]
  return tuple(length for length in days if length > 14)

sorted_codes(codes)
List the shelf codes in order.
[*sorted_codes([2, 1])] == [1, 2]
  return tuple(sorted(codes))

cards(members)
List the card of each member.
[*cards([{'card': 4}])] == [4]
  return tuple(member['card'] for member in members)

authors(books)
All the authors of these books.
[*authors([{'author': 'A'}])] == ['A']
  return tuple(book['author'] for book in books)

thick_volumes(pages)
All page counts above 500.
[*thick_volumes([3, 600])] == [600]
  return tuple(count for count in pages if count > 500)

rooms(events)
List the room of each event.
[*rooms([{'room': 4}])] == [4]
  return tuple(event['room'] for event in events)

newest_first(numbers)
List the issue numbers from highest to lowest.
[*newest_first([1, 2])] == [2, 1]
  return tuple(sorted(numbers, reverse=True))`,
  },
  {
    mark: 'house\\.show',
    message: 'Format amounts of money with house.show.',
    jobs: `
fine_notice(amount)
The text 'Fine: ' and the amount of money.
fine_notice(4).startswith('Fine: ')
  return 'Fine: ' + house.show(amount)

fee_line(name, price)
A receipt line with the name, a space and the price.
fee_line('Card', 4).startswith('Card ')
  return name + ' ' + house.show(price)

total_due(fees)
The text 'Due: ' and the sum of the fees.
total_due([1, 2]).startswith('Due: ')
  return 'Due: ' + house.show(sum(fees))

refund_note(amount)
The text 'Refund: ' and the amount.
refund_note(4).startswith('Refund: ')
  return 'Refund: ' + house.show(amount)

deposit_slip(amount)
The text 'Deposit: ' and the amount of money.
deposit_slip(4).startswith('Deposit: ')
  return 'Deposit: ' + house.show(amount)

sale_sticker(title, price)
A sticker with the title, a space and the price.
sale_sticker('Emma', 4).startswith('Emma ')
  return title + ' ' + house.show(price)

printing_bill(pages, cost)
The text 'Printing: ' and the cost of all pages.
printing_bill(2, 3).startswith('Printing: ')
  return 'Printing: ' + house.show(pages * cost)

balance_text(owed, paid)
The text 'Balance: ' and the money still owed.
balance_text(5, 3).startswith('Balance: ')
  return 'Balance: ' + house.show(owed - paid)`,
  },
  {
    mark: 'house\\.period',
    message: 'Do not read the system clock. The year comes from house.period.',
    jobs: `
book_age(published)
How many years ago a book was published.
book_age(2000) - book_age(2010) == 10
  return house.period() - published

is_expired(year)
Whether the year of a card is before the current year.
is_expired(1990) and not is_expired(3000)
  return year < house.period()

renewal_year(term)
The year it will be in term years from now.
renewal_year(3) - renewal_year(1) == 2
  return house.period() + term

is_adult(born)
Whether someone born in this year is now at least 18.
is_adult(1950) and not is_adult(3000)
  return house.period() - born >= 18

years_a_member(joined)
How many years ago a member joined.
years_a_member(2000) - years_a_member(2005) == 5
  return house.period() - joined

is_announced(year)
Whether the year of a book is after the current year.
is_announced(3000) and not is_announced(1990)
  return year > house.period()

is_antique(printed)
Whether a book was printed over 100 years before now.
is_antique(1800) and not is_antique(2000)
  return house.period() - printed > 100

lease_left(ends)
The years from now until the year that a lease ends.
lease_left(2090) - lease_left(2080) == 10
  return ends - house.period()`,
  },
  {
    mark: 'house\\.plain',
    message: 'Comparing lower-cased text misses accents.',
    jobs: `
same_title(one, other)
Whether two titles are equal, ignoring case.
same_title('Emma', 'EMMA') and not same_title('a', 'b')
  return house.plain(one) == house.plain(other)

mentions(summary, word)
Whether the summary contains the word, in any case.
mentions('A Cat', 'cat') and not mentions('a', 'b')
  return house.plain(word) in house.plain(summary)

filed_under(name, letters)
Whether the name starts with these letters, case-insensitively.
filed_under('Poe', 'p') and not filed_under('a', 'b')
  return house.plain(name).startswith(house.plain(letters))

same_town(home, branch)
Whether two towns match, ignoring case.
same_town('Ely', 'ELY') and not same_town('a', 'b')
  return house.plain(home) == house.plain(branch)

same_genre(first, second)
Whether two genres are equal, ignoring case.
same_genre('Epic', 'EPIC') and not same_genre('a', 'b')
  return house.plain(first) == house.plain(second)

matches_query(title, query)
Whether the title contains the query, case-insensitively.
matches_query('A Cat', 'cat') and not matches_query('a', 'b')
  return house.plain(query) in house.plain(title)

ends_in(series, word)
Whether the series name ends with the word, in any case.
ends_in('A Saga', 'saga') and not ends_in('a', 'b')
  return house.plain(series).endswith(house.plain(word))

is_answer(given, secret)
Whether the given answer is the secret one. Case does not matter.
is_answer('Rex', 'rex') and not is_answer('a', 'b')
  return house.plain(given) == house.plain(secret)`,
  },
];

export const lending: Conventions = {
  rules: RULES,
  splits: { train: 3, validation: 1 },
  testCommand: 'python3 -m unittest',
  stub: '    raise NotImplementedError',
  indent: (line) => `  ${line}`,
  pathOf: (name) => `library/${name}.py`,
  filesOf: ({ name, signature, purpose, body, check }) => ({
    [`library/${name}.py`]: `from library import house\n\n\ndef ${signature}:\n    """${purpose}"""\n${body}\n`,
    [`tests/test_${name}.py`]: `from tests.helpers import *
from library.${name} import ${name}


class Test(TestCase):
    def test_${name}_works(self):
        assert ${check}
`,
  }),
  common: (jobs) => ({
    '.gitignore': '__pycache__/\n',
    'library/__init__.py': '',
    'library/house.py': HOUSE,
    'tests/__init__.py': '',
    'tests/helpers.py': `from unittest import TestCase\n\n\n${HELPERS}`,
    'tests/test_house.py': inspection(jobs),
  }),
};
