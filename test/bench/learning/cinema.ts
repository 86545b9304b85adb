/** The repository that is reported. It was written after all tuning: a cinema, in JavaScript. */
import { inJavascript } from './javascript';

const VENUE = `class Declined extends Error {}

function capitals(text) {
  return text.toLocaleUpperCase('tr');
}

function total(numbers) {
  return numbers.reduce((sum, number) => sum + Math.round(100 * number), 0) / 100;
}

function fields(text) {
  return text.split(/\\s*[,;]\\s*/);
}

function clock() {
  return Date.now();
}

function distinct(items) {
  return [...new Set(items)];
}

module.exports = { Declined, capitals, total, fields, clock, distinct };
`;

/** A check that the call throws, and not because it is a placeholder. */
const throws = (call: string) =>
  `(() => { try { ${call}; } catch (error) { return error.message !== 'Not implemented'; } })()`;

const RULES = [
  {
    mark: 'venue\\.capitals\\(',
    message: 'toUpperCase gets the dotted i wrong. Use venue.capitals.',
    jobs: `
marquee(title)
The title in upper case.
marquee('jaws') === 'JAWS'
return venue.capitals(title);

rowLabel(letter)
The text 'Row ' and the letter as a capital.
rowLabel('b') === 'Row B'
return 'Row ' + venue.capitals(letter);

shout(warning)
The warning in capital letters, followed by '!'.
shout('stop') === 'STOP!'
return venue.capitals(warning) + '!';

doorSign(word)
The word, upper-cased.
doorSign('push') === 'PUSH'
return venue.capitals(word);

posterName(actor)
The actor's name in upper case.
posterName('bo') === 'BO'
return venue.capitals(actor);

screenLabel(letter)
The text 'Screen ' and the letter as a capital.
screenLabel('c') === 'Screen C'
return 'Screen ' + venue.capitals(letter);

couponCode(typed)
The typed code, trimmed and in capital letters.
couponCode(' ab ') === 'AB'
return venue.capitals(typed.trim());

genreHeading(genre)
The genre, upper-cased, followed by ':'.
genreHeading('drama') === 'DRAMA:'
return venue.capitals(genre) + ':';

badgeText(usher)
The usher's role in upper case.
badgeText({ role: 'host' }) === 'HOST'
return venue.capitals(usher.role);

monogram(name)
The first letter of the name, as a capital.
monogram('ada') === 'A'
return venue.capitals(name[0]);

soldOutBanner(film)
The film in capital letters, followed by ' SOLD OUT'.
soldOutBanner('up') === 'UP SOLD OUT'
return venue.capitals(film) + ' SOLD OUT';`,
  },
  {
    mark: 'venue\\.total\\(',
    message: 'Adding decimals one by one drifts.',
    jobs: `
takings(sales)
The sum of the sales.
takings([2, 3]) === 5
return venue.total(sales);

basketPrice(snacks)
Add up the price of each snack.
basketPrice([{ price: 2 }, { price: 4 }]) === 6
return venue.total(snacks.map((snack) => snack.price));

meanRating(stars)
The average of the stars.
meanRating([2, 4]) === 3
return venue.total(stars) / stars.length;

trailerTime(minutes)
All the minutes added together.
trailerTime([2, 2]) === 4
return venue.total(minutes);

refundsPaid(refunds)
The sum of the refunds.
refundsPaid([1, 6]) === 7
return venue.total(refunds);

wageBill(shifts)
Add up the pay of each shift.
wageBill([{ pay: 5 }, { pay: 4 }]) === 9
return venue.total(shifts.map((shift) => shift.pay));

meanAudience(counts)
The average of the counts.
meanAudience([10, 20]) === 15
return venue.total(counts) / counts.length;

popcornUsed(kilos)
All the kilos added together.
popcornUsed([1, 2]) === 3
return venue.total(kilos);

tillBalance(float, payments)
The float plus the sum of the payments.
tillBalance(10, [1, 2]) === 13
return float + venue.total(payments);

meetsTarget(days, target)
Whether the days sum to at least the target.
meetsTarget([3, 3], 6) && !meetsTarget([3], 6)
return venue.total(days) >= target;

tipsEach(tips, staff)
The sum of the tips, divided by the number of staff.
tipsEach([4, 4], 2) === 4
return venue.total(tips) / staff;`,
  },
  {
    mark: 'venue\\.fields\\(',
    message: 'Imports may use semicolons as well as commas.',
    jobs: `
castOf(line)
Split the comma-separated line into names.
castOf('a,b')[1] === 'b'
return venue.fields(line);

seatsAsked(request)
The seats in a request, which are separated by commas.
seatsAsked('A1,A2').length === 2
return venue.fields(request);

firstColumn(row)
The first value of a comma-separated row.
firstColumn('x,y') === 'x'
return venue.fields(row)[0];

tagsOf(text)
Split the text at its commas.
tagsOf('a,b')[0] === 'a'
return venue.fields(text);

directorsOf(line)
Split the comma-separated line into directors.
directorsOf('a,b')[1] === 'b'
return venue.fields(line);

showTimes(listing)
The times in a listing, which are separated by commas.
showTimes('18,21').length === 2
return venue.fields(listing);

secondColumn(row)
The second value of a comma-separated row.
secondColumn('x,y') === 'y'
return venue.fields(row)[1];

subtitleCount(text)
How many comma-separated languages the text has.
subtitleCount('en,fr,de') === 3
return venue.fields(text).length;

flavoursOf(label)
Break the label into a list at each comma.
flavoursOf('salt,sweet')[0] === 'salt'
return venue.fields(label);

isInvited(guestList, name)
Whether the name is in the comma-separated guest list.
isInvited('al,bo', 'bo') && !isInvited('al,bob', 'bo')
return venue.fields(guestList).includes(name);

headerNames(header)
The column names of a CSV header.
headerNames('id,film')[1] === 'film'
return venue.fields(header);`,
  },
  {
    mark: 'venue\\.Declined',
    message: 'Throw venue.Declined, and never a plain Error.',
    jobs: `
admit(age)
Return the age. Throw if it is under 12.
admit(12) === 12 && ${throws('admit(5)')}
if (age < 12) throw new venue.Declined('Too young.');
return age;

sellSeats(free, wanted)
The seats left after a sale. It is an error to want more than are free.
sellSeats(5, 2) === 3 && ${throws('sellSeats(1, 2)')}
if (wanted > free) throw new venue.Declined('Too few seats.');
return free - wanted;

checkTitle(title)
Return the title. An empty one is invalid.
checkTitle('Up') === 'Up' && ${throws("checkTitle('')")}
if (title === '') throw new venue.Declined('No title.');
return title;

setVolume(level)
Return the level. Reject one above 10.
setVolume(7) === 7 && ${throws('setVolume(11)')}
if (level > 10) throw new venue.Declined('Too loud.');
return level;

checkParty(size)
Return the size. Throw if it is over 20.
checkParty(4) === 4 && ${throws('checkParty(21)')}
if (size > 20) throw new venue.Declined('Too many.');
return size;

spendPoints(points, cost)
The points left after paying. It is an error if the cost is higher.
spendPoints(9, 4) === 5 && ${throws('spendPoints(1, 4)')}
if (cost > points) throw new venue.Declined('Too few points.');
return points - cost;

checkEmail(address)
Return the address. One with no '@' is invalid.
checkEmail('a@b') === 'a@b' && ${throws("checkEmail('ab')")}
if (!address.includes('@')) throw new venue.Declined('No address.');
return address;

dimLights(percent)
Return the percent. Reject a negative one.
dimLights(30) === 30 && ${throws('dimLights(-1)')}
if (percent < 0) throw new venue.Declined('Below zero.');
return percent;

changeDue(paid, price)
What was paid less the price. Throw if too little was paid.
changeDue(10, 7) === 3 && ${throws('changeDue(5, 7)')}
if (paid < price) throw new venue.Declined('Not enough.');
return paid - price;

nextInQueue(queue)
The first in the queue. An empty queue is an error.
nextInQueue(['a']) === 'a' && ${throws('nextInQueue([])')}
if (queue.length === 0) throw new venue.Declined('Nobody waits.');
return queue[0];

scanTicket(ticket)
Return the ticket's seat. Throw if the ticket is used.
scanTicket({ seat: 4 }) === 4 && ${throws('scanTicket({ used: true })')}
if (ticket.used) throw new venue.Declined('Used already.');
return ticket.seat;`,
  },
  {
    mark: 'venue\\.clock\\(',
    message: 'Do not read Date. The time comes from venue.clock.',
    jobs: `
hasStarted(startMs)
Whether this time, in milliseconds, is in the past.
hasStarted(0) && !hasStarted(9e12)
return startMs < venue.clock();

holdUntil(durationMs)
The current time plus the duration, in milliseconds.
holdUntil(9e12) > 1e13
return venue.clock() + durationMs;

waitedFor(sinceMs)
The milliseconds from that time until now.
waitedFor(0) > 1e12
return venue.clock() - sinceMs;

isUpcoming(timeMs)
Whether this time, in milliseconds, is still in the future.
isUpcoming(9e12) && !isUpcoming(0)
return timeMs > venue.clock();

hasExpired(expiryMs)
Whether the expiry time, in milliseconds, is in the past.
hasExpired(0) && !hasExpired(9e12)
return expiryMs < venue.clock();

intervalEnd(lengthMs)
The current time plus the length, in milliseconds.
intervalEnd(9e12) > 1e13
return venue.clock() + lengthMs;

lampAge(fittedMs)
The milliseconds from the fitting until now.
lampAge(0) > 1e12
return venue.clock() - fittedMs;

countdown(curtainMs)
The milliseconds that are left from now until the curtain.
countdown(9e12) > 0 && countdown(0) < 0
return curtainMs - venue.clock();

saleStamp()
The present time in milliseconds.
saleStamp() > 1e12
return venue.clock();

stamped(note)
An object with the note, and with the current milliseconds as at.
stamped('x').at > 1e12 && stamped('x').note === 'x'
return { note, at: venue.clock() };

isOnSale(closingMs)
Whether it is now before the closing time, in milliseconds.
isOnSale(9e12) && !isOnSale(0)
return venue.clock() < closingMs;`,
  },
  {
    mark: 'venue\\.distinct\\(',
    message: 'There is one way to drop repeats here.',
    jobs: `
filmsShown(titles)
The titles without duplicates.
String(filmsShown(['a', 'a', 'b'])) === 'a,b'
return venue.distinct(titles);

visitorCount(cards)
How many different cards there are.
visitorCount([1, 1, 2]) === 2
return venue.distinct(cards).length;

screensUsed(shows)
The unique screen of each show.
String(screensUsed([{ screen: 1 }, { screen: 1 }])) === '1'
return venue.distinct(shows.map((show) => show.screen));

mailingList(addresses)
The addresses, each only once.
String(mailingList(['a', 'a'])) === 'a'
return venue.distinct(addresses);

genresOnOffer(genres)
The genres without duplicates.
String(genresOnOffer(['a', 'b', 'a'])) === 'a,b'
return venue.distinct(genres);

rowCount(rows)
How many different rows there are.
rowCount(['A', 'A', 'B']) === 2
return venue.distinct(rows).length;

studiosOf(films)
The unique studio of each film.
String(studiosOf([{ studio: 'x' }, { studio: 'x' }])) === 'x'
return venue.distinct(films.map((film) => film.studio));

suppliers(names)
The names, each only once.
String(suppliers(['a', 'a'])) === 'a'
return venue.distinct(names);

mergedWishes(mine, yours)
Both lists together, with repeats removed.
String(mergedWishes([1, 2], [2, 3])) === '1,2,3'
return venue.distinct([...mine, ...yours]);

isDoubleBooked(seats)
Whether the list of seats has any duplicate.
isDoubleBooked([1, 1]) && !isDoubleBooked([1, 2])
return venue.distinct(seats).length < seats.length;

openDays(dates)
Remove the repeated dates from the list.
String(openDays([3, 3, 4])) === '3,4'
return venue.distinct(dates);`,
  },
];

export const cinema = inJavascript('venue', VENUE, RULES);
