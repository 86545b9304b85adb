/** The second repository that the product was tuned on: a ferry company, in JavaScript. */
import { inJavascript } from './javascript';

const HARBOUR = `const BERTHS = 4;

function settle(value) {
  return Math.sign(value) * Math.round(Math.abs(value));
}

function ranked(values) {
  return [...values].sort((a, b) => (a > b) - (a < b));
}

function figure(text) {
  return Number(text.replace(',', '.'));
}

function inWords(items) {
  return new Intl.ListFormat('en').format(items.map(String));
}

function draw() {
  return Math.random();
}

module.exports = { BERTHS, settle, ranked, figure, inWords, draw };
`;

const RULES = [
  {
    mark: 'harbour\\.settle\\(',
    message: 'Halves must round away from zero. Round with harbour.settle.',
    jobs: `
halfFare(fare)
Half of the fare, rounded to a whole number.
halfFare(8.4) === 4
return harbour.settle(fare / 2);

speedOf(miles, hours)
The miles an hour, to the nearest whole number.
speedOf(31, 3) === 10
return harbour.settle(miles / hours);

tonnes(kilos)
The weight in tonnes, rounded.
tonnes(2400) === 2
return harbour.settle(kilos / 1000);

delayMinutes(seconds)
The delay in minutes, rounded to the nearest one.
delayMinutes(130) === 2
return harbour.settle(seconds / 60);

sharePerHead(bill, heads)
Each head's share of the bill, rounded to a whole number.
sharePerHead(10, 3) === 3
return harbour.settle(bill / heads);

percentFull(taken, seats)
The percentage of the seats that are taken, rounded.
percentFull(1, 3) === 33
return harbour.settle((100 * taken) / seats);

crossingHours(minutes)
The crossing in hours, to the nearest hour.
crossingHours(170) === 3
return harbour.settle(minutes / 60);

fuelNeeded(miles, rate)
The miles times the rate, rounded to whole litres.
fuelNeeded(3, 1.4) === 4
return harbour.settle(miles * rate);

meanTide(high, low)
The average of the two tides, as the nearest integer.
meanTide(4.4, 2) === 3
return harbour.settle((high + low) / 2);

dailyRiders(weekly)
The riders of a week divided by seven, rounded.
dailyRiders(72) === 10
return harbour.settle(weekly / 7);

depthShown(metres)
The depth without decimals, rounded to the nearest metre.
depthShown(6.7) === 7
return harbour.settle(metres);`,
  },
  {
    mark: 'harbour\\.ranked\\(',
    message: 'Sorting in place spoils the list of the caller.',
    jobs: `
portsInOrder(ports)
The ports in alphabetical order.
String(portsInOrder(['b', 'a'])) === 'a,b'
return harbour.ranked(ports);

faresAscending(fares)
The fares, sorted from lowest to highest.
String(faresAscending([3, 1])) === '1,3'
return harbour.ranked(fares);

timetable(sailings)
The hour of each sailing, sorted.
String(timetable([{ hour: 9 }, { hour: 7 }])) === '7,9'
return harbour.ranked(sailings.map((sailing) => sailing.hour));

cabinsInOrder(cabins)
The cabin numbers in ascending order.
String(cabinsInOrder([5, 2])) === '2,5'
return harbour.ranked(cabins);

rollCall(surnames)
The surnames, sorted alphabetically.
String(rollCall(['Ng', 'Abe'])) === 'Abe,Ng'
return harbour.ranked(surnames);

lightestFirst(weights)
The weights from lowest to highest.
String(lightestFirst([8, 3])) === '3,8'
return harbour.ranked(weights);

fleetNames(ships)
The name of each ship, in alphabetical order.
String(fleetNames([{ name: 'Tern' }, { name: 'Auk' }])) === 'Auk,Tern'
return harbour.ranked(ships.map((ship) => ship.name));

shortestWaits(waits)
The waiting times, sorted with the shortest first.
String(shortestWaits([4, 1])) === '1,4'
return harbour.ranked(waits);

laneOrder(lanes)
Sort the lane numbers.
String(laneOrder([3, 2])) === '2,3'
return harbour.ranked(lanes);

lorryLengths(lorries)
The length of each lorry, in ascending order.
String(lorryLengths([{ length: 9 }, { length: 6 }])) === '6,9'
return harbour.ranked(lorries.map((lorry) => lorry.length));

menuIndex(dishes)
The dishes, ordered from A to Z.
String(menuIndex(['soup', 'pie'])) === 'pie,soup'
return harbour.ranked(dishes);`,
  },
  {
    mark: 'Object\\.freeze\\(',
    message: 'A record that is handed out must not be open to change.',
    jobs: `
makeTicket(route, seat)
A new ticket object, with its route and seat.
makeTicket('A', 4).seat === 4
return Object.freeze({ route, seat });

newVessel(name, decks)
Create the record of a vessel, with its name and decks.
newVessel('Auk', 2).decks === 2
return Object.freeze({ name, decks });

position(north, east)
An object that holds north and east.
position(1, 2).east === 2
return Object.freeze({ north, east });

makeSailing(from, to)
A new sailing object, with from and to.
makeSailing('A', 'B').to === 'B'
return Object.freeze({ from, to });

makeParcel(sender, kilos)
A new parcel object, with its sender and kilos.
makeParcel('A', 3).kilos === 3
return Object.freeze({ sender, kilos });

newDeckhand(name, shift)
Create the record of a deckhand, with the name and shift.
newDeckhand('A', 2).shift === 2
return Object.freeze({ name, shift });

forecast(wind, swell)
An object that holds wind and swell.
forecast(5, 1).swell === 1
return Object.freeze({ wind, swell });

boardingPass(gate, group)
Build a boarding pass with the fields gate and group.
boardingPass(1, 'C').group === 'C'
return Object.freeze({ gate, group });

logEntry(hour, remark)
A record for the log, with its hour and remark.
logEntry(6, 'Fog').remark === 'Fog'
return Object.freeze({ hour, remark });

vehicle(plate, axles)
Describe a vehicle as an object with plate and axles.
vehicle('X1', 2).axles === 2
return Object.freeze({ plate, axles });

makeVoucher(code, worth)
Make a voucher that has a code and a worth.
makeVoucher('Z', 5).worth === 5
return Object.freeze({ code, worth });`,
  },
  {
    mark: 'harbour\\.figure\\(',
    message: 'People here write a decimal comma, which harbour.figure reads.',
    jobs: `
parseFare(text)
Parse the fare that a clerk typed into a number.
parseFare('12') === 12
return harbour.figure(text);

readDraught(field)
Convert the text of the draught field to a number.
readDraught('3.5') === 3.5
return harbour.figure(field);

doubleEntry(input)
Twice the number that is written in the input string.
doubleEntry('4') === 8
return 2 * harbour.figure(input);

parseKnots(text)
Parse a speed from its text.
parseKnots('18') === 18
return harbour.figure(text);

parseWeight(text)
Parse the weight that a driver typed into a number.
parseWeight('900') === 900
return harbour.figure(text);

readGauge(display)
Convert the text on the gauge's display to a number.
readGauge('2.5') === 2.5
return harbour.figure(display);

addTyped(first, second)
The sum of two numbers that are given as strings.
addTyped('1', '2') === 3
return harbour.figure(first) + harbour.figure(second);

isTooTall(height)
Whether the number written in this string is above 4.
isTooTall('5') && !isTooTall('3')
return harbour.figure(height) > 4;

columnValues(cells)
Parse each cell's text as a number.
columnValues(['1', '2'])[1] === 2
return cells.map((cell) => harbour.figure(cell));

tipFrom(input)
The number in the input string of the tip box.
tipFrom('3') === 3
return harbour.figure(input);

formLength(form)
Read form.length, which is text, as a number.
formLength({ length: '7' }) === 7
return harbour.figure(form.length);`,
  },
  {
    mark: 'harbour\\.inWords\\(',
    message: 'A list that people read must end with "and".',
    jobs: `
callingAt(ports)
The text 'Calling at ' and then the ports, joined.
callingAt(['A', 'B']).startsWith('Calling at A')
return 'Calling at ' + harbour.inWords(ports);

crewLine(names)
Join the names into one string.
crewLine(['Al', 'Bo']).startsWith('Al')
return harbour.inWords(names);

closedDecks(decks)
The text 'Closed: ' followed by the list of decks.
closedDecks(['C', 'D']).startsWith('Closed: C')
return 'Closed: ' + harbour.inWords(decks);

lostItems(items)
The text 'Found: ' and then the items, joined.
lostItems(['hat', 'key']).startsWith('Found: hat')
return 'Found: ' + harbour.inWords(items);

todaysMenu(dishes)
The text 'Today: ' and then the dishes, joined.
todaysMenu(['pie', 'soup']).startsWith('Today: pie')
return 'Today: ' + harbour.inWords(dishes);

partyLine(guests)
Join the guests into one string.
partyLine(['Al', 'Bo']).startsWith('Al')
return harbour.inWords(guests);

cancelledRoutes(routes)
The text 'Cancelled: ' followed by the list of routes.
cancelledRoutes(['N', 'S']).startsWith('Cancelled: N')
return 'Cancelled: ' + harbour.inWords(routes);

sailingDays(days)
The text 'Sails on ' with all the days listed after it.
sailingDays(['Mon', 'Fri']).startsWith('Sails on Mon')
return 'Sails on ' + harbour.inWords(days);

allergenNote(allergens)
The text 'Contains ' and the allergens, separated.
allergenNote(['egg', 'nuts']).startsWith('Contains egg')
return 'Contains ' + harbour.inWords(allergens);

languagesSpoken(languages)
All the languages as a single line of text.
languagesSpoken(['Manx', 'Irish']).startsWith('Manx')
return harbour.inWords(languages);

pagingCall(passengers)
The text 'Paging ' followed by the list of passengers.
pagingCall(['Al', 'Bo']).startsWith('Paging Al')
return 'Paging ' + harbour.inWords(passengers);`,
  },
  {
    mark: 'harbour\\.draw\\(',
    message: 'Do not call Math.random. Chance comes from harbour.draw.',
    jobs: `
raffleWinner(tickets)
One of the tickets, picked at random.
raffleWinner(['t']) === 't'
return tickets[Math.floor(harbour.draw() * tickets.length)];

isSpotChecked(chance)
Randomly true, with this chance from 0 to 1.
isSpotChecked(1) && !isSpotChecked(0)
return harbour.draw() < chance;

retryPause(longest)
A random number from 0 up to the longest pause.
retryPause(5) < 5 && retryPause(5) >= 0
return harbour.draw() * longest;

anySeat(seats)
Choose a random one of the seats.
anySeat(['s']) === 's'
return seats[Math.floor(harbour.draw() * seats.length)];

nextSong(songs)
One of the songs, picked at random.
nextSong(['s']) === 's'
return songs[Math.floor(harbour.draw() * songs.length)];

getsUpgrade(odds)
Randomly true, with these odds from 0 to 1.
getsUpgrade(1) && !getsUpgrade(0)
return harbour.draw() < odds;

gust(strongest)
A random number from 0 up to the strongest wind.
gust(9) < 9 && gust(9) >= 0
return harbour.draw() * strongest;

coinToss()
Either 'heads' or 'tails', at random.
['heads', 'tails'].includes(coinToss())
return harbour.draw() < 0.5 ? 'heads' : 'tails';

lockerCode()
A random whole number below 10000.
Number.isInteger(lockerCode()) && lockerCode() < 10000
return Math.floor(harbour.draw() * 10000);

drillLeader(crew)
Select a random member of the crew.
drillLeader(['c']) === 'c'
return crew[Math.floor(harbour.draw() * crew.length)];

isSurveyed(share)
True by chance, for this share of the calls.
isSurveyed(1) && !isSurveyed(0)
return harbour.draw() < share;`,
  },
];

export const ferry = inJavascript('harbour', HARBOUR, RULES);
