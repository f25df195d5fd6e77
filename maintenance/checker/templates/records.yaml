# Kinds of record, for tables, JSON and pages with a heading for each record.
# `name` is a record's own value, `column` the heading over the names, and `called` how a claim refers to one.
# A field is [its headings, its value, claims about it...], where {it} is the record and {v} the value.
# A claim that ends in "?" is a question that the value answers.

- name: "{plan}"
  column: (Plan|Tier|Package|Name|Subscription)
  called: (the {name} plan|{name}|the {name} tier)
  fields:
    - [(Price|Monthly price|Cost per month|Price per month), "{money}", "{it} (costs|is|is priced at|comes to|will set you back) {v}( a month| per month|)", "you (pay|would pay) {v}( monthly|) (for|on) {it}", "how much (is {it}|does {it} cost)?"]
    - [(Annual price|Price per year|Yearly), "{money}", "{it} (costs|is) {v} (a year|per year|if billed annually)", "a year of {it} costs {v}"]
    - [(Users|Seats|Max users|Team members), "{count}", "{it} (allows|supports|includes|covers|comes with) (up to |){v} (users|seats|people)", "you can have {v} users on {it}", "how many users does {it} allow?"]
    - [(Projects|Max projects), "({count}|{count}|unlimited)", "{it} (allows|includes|gives you) {v} projects"]
    - [(Storage|Space|Storage limit), "{2-500} (GB|GB|TB)", "{it} (has|includes|offers|gives you|comes with) {v}( of storage| of space)", "you get {v} of storage (with|on) {it}", "how much storage comes with {it}?"]
    - [(Support|Support channel), (email|phone|chat|community|24/7 phone|dedicated), "{it} (has|includes|comes with) {v} support", "customers on {it} get {v} support"]
    - [(Trial|Free trial), "{period}", "you can try {it} for {v}", "the trial (of|for) {it} (lasts|is|runs for) {v}"]
    - [(Retention|History|Log retention), "{period}", "{it} (keeps|retains) (data|history) for {v}"]
- name: "{product}"
  column: (Model|Product|Device|Item)
  called: (the {name}|the {name}|{name})
  fields:
    - [(Battery life|Battery|Runtime), "{3-48} hours", "{it} (lasts|runs for|gets) (up to |){v}( on a charge| on battery|)", "{it}'s battery (lasts|is good for) {v}", "{it} has a battery life of {v}", "how long does the battery of {it} last?"]
    - [(Charging time|Charge time|Full charge), "{2-9} hours", "{it} (charges|recharges) in {v}", "it takes {v} to charge {it}"]
    - [(Weight|Mass), "({90-990} g|{1-20}.{1-9} kg|{2-60} lb)", "{it} (weighs|comes in at) {v}", "how heavy is {it}?"]
    - [(Price|RRP|List price), "{money}", "{it} (costs|sells for|retails at|is) {v}", "you can (buy|get) {it} for {v}", "what does {it} cost?"]
    - [(Colour|Color|Finish), "{colour}", "{it} (comes in|is available in|is) {v}"]
    - [(Warranty|Guarantee), "{2-10} years", "{it} is (covered|guaranteed|under warranty) for {v}", "{it} (has|comes with) a warranty of {v}"]
    - [(Screen|Display|Screen size), "{5-65} inches", "the screen of {it} (measures|is) {v}"]
    - [(Released|Release year|Launch), "{year}", "{it} (came out|was released|launched) in {v}", "when did {it} come out?"]
    - [(Stock|In stock|Quantity|Units), "{count}", "there are {v} (units |)of {it} (in stock|left|available)"]
    - [(Range|Max range), "{20-600} (km|miles|m)", "{it} (has a range of|reaches|can go) {v}"]
- name: "{id}"
  column: (Order|Order ID|Order number|ID)
  called: (order {name}|order {name}|the order {name})
  alone: (your order|the order|the package|your parcel|order {name})
  fields:
    - [(Shipped at|Shipped|Ship date|Dispatched on), "{date}", "{it} (shipped|was shipped|was sent|was dispatched|left the warehouse|went out) on {v}", "when did {it} ship?"]
    - [(Estimated delivery|ETA|Expected delivery), "{date}", "{it} (should arrive|is expected|is due|is estimated to arrive|should be delivered) (on|by) {v}", "the estimated delivery( date|) (of|for) {it} is {v}", "when should {it} arrive?"]
    - [(Created at|Order date|Placed on|Ordered at), "{date}", "{it} was (placed|created|made) on {v}"]
    - [(Status|State), (shipped|delivered|cancelled|pending|refunded|on hold|returned), "{it} (is|is currently|is marked as) {v}", "what is the status of {it}?"]
    - [(Total|Amount|Grand total), "{money}", "{it} (came to|totals|cost|has a total of) {v}", "the total for {it} (is|was) {v}"]
    - [(Shipping fee|Shipping cost|Delivery charge), "{money}", "(shipping|delivery) for {it} (was|cost|is) {v}"]
    - [(Tax|VAT), "{money}", "the tax on {it} (is|was) {v}"]
    - [(Carrier|Courier), (DHL|UPS|FedEx|Royal Mail|USPS|DPD), "{it} (ships|is coming|travels) (with|via|by) {v}", "{v} is (carrying|handling) {it}"]
    - [(Customer|Buyer|Customer name), "{person}", "{it} (was placed by|belongs to|is for) {v}", "{v} placed {it}"]
    - [(Shipping city|Destination|Ship to), "{city}", "{it} is (going|headed|being sent) to {v}"]
    - [(Billing city|Bill to), "{city}", "the billing address of {it} is in {v}"]
- name: "{person}"
  column: (Name|Employee|Contact|Person)
  called: "{name}"
  fields:
    - [(Team|Department), "{team}", "{it} (works in|is in|belongs to|is part of) {v}", "which team is {it} in?"]
    - [(Manager|Reports to|Supervisor), "{person}", "{it} (reports to|is managed by|works under) {v}", "{v} (manages|supervises) {it}", "who manages {it}?"]
    - [(Role|Title|Job), "{job}", "{it} (is|works as) (a|the) {v}"]
    - [(Office|Location|City), "{city}", "{it} (is based in|works in|works from) {v}", "where is {it} based?"]
    - [(Start date|Joined|Hired on), "{date}", "{it} (joined|started|was hired) on {v}"]
    - [(Contract end|End date|Leaves on), "{date}", "{it}'s contract (ends|runs out|expires) on {v}"]
    - [(Leave remaining|Days left|Vacation balance), "{2-30}", "{it} has {v} days (of leave |off |)(left|remaining)"]
    - [(Leave taken|Days used), "{2-30}", "{it} has (taken|used) {v} days( of leave|)"]
    - [(Extension|Phone), "({200-999}|555-{1000-9999})", "you can (reach|call) {it} (on|at) {v}"]
- name: "(BA|LH|UA|AF|IC|EK){10-999}"
  column: (Flight|Service|Number)
  called: (flight {name}|{name})
  alone: (your flight|the flight|flight {name})
  fields:
    - [(From|Origin), "{city}", "{it} (leaves|departs|flies|takes off) from {v}"]
    - [(To|Destination), "{city}", "{it} (goes to|flies to|lands in|is bound for) {v}", "where does {it} go?"]
    - [(Departs|Departure|Departure time), "{clock}", "{it} (leaves|departs|takes off) at {v}", "when does {it} leave?"]
    - [(Arrives|Arrival|Arrival time), "{clock}", "{it} (arrives|lands|gets in) at {v}"]
    - [(Gate|Boarding gate), "(A|B|C|D){1-40}", "{it} boards (at|from) gate {v}"]
    - [(Baggage|Baggage allowance), "{7-32} kg", "you (can|may) (bring|check) {v} of (luggage|baggage) on {it}"]
    - [(Fare|Price), "{money}", "a (ticket|seat) (on|for) {it} (costs|is) {v}"]
- name: "({surname}'s|The {surname}|{surname} (Cafe|Grill|Hotel|Clinic|Library|Gym))"
  column: (Name|Venue|Branch|Business)
  called: "{name}"
  alone: (the business|the place|{name}|{name})
  fields:
    - [(Opens|Opening time|Open), "{clock}", "{it} (opens at|is open from) {v}", "when does {it} open?"]
    - [(Closes|Closing time|Close), "{clock}", "{it} (closes at|is open until|shuts at) {v}"]
    - [(Closed on|Closed|Day off), "{weekday}", "{it} (is closed|does not open|is shut) on {v}"]
    - [(Stars|Rating|Average rating), "{1-4}.(0|5|{1-9})", "{it} (is rated|has a rating of|has|averages) {v}( stars| stars|)"]
    - [(Address|Street), "{2-990} {surname} (St|Road|Avenue)", "{it} is (located |)at {v}", "you('ll| can) find {it} at {v}", "where is {it}?"]
    - [(City|Town), "{city}", "{it} is (located |based |)in {v}"]
    - [(Capacity|Seats), "{count}", "{it} (seats|holds|has room for) {v}( people| guests|)"]
    - [(Review count|Reviews), "{count}", "{it} has {v} reviews"]
- name: "({surname}ol|{surname}ine|{surname}ex)"
  column: (Medicine|Drug|Medication)
  called: "{name}"
  fields:
    - [(Adult dose|Adults), "{1-80}0 mg", "adults (take|should take|get) {v} of {it}", "the adult dose of {it} is {v}"]
    - [(Child dose|Children), "{1-40}5 mg", "children (take|should take|get) {v} of {it}", "for a child, the dose of {it} is {v}"]
    - [(Daily maximum|Max per day), "{1-40}00 mg", "(don't|do not|never) (take more than|exceed) {v} of {it} (a day|in a day|daily)", "the daily limit for {it} is {v}"]
    - [(Interval|Every|Frequency), "{4-24} hours", "{it} is taken every {v}", "how often is {it} taken?"]
    - [(Side effect|Common side effects), (nausea|drowsiness|headache|dizziness|rash|dry mouth|insomnia), "{it} (can|may) cause {v}", "{v} is a side effect of {it}"]
- name: "({firm}|{city}|{country}|{team}|Q{1-4}|Q{1-4} {year})"
  column: (Name|Segment|Unit|)
  called: "{name}"
  fields:
    - [(Revenue|Sales|Turnover), "{fortune}", "{it} (had|reported|brought in|saw) (revenue|sales) of {v}", "(revenue|turnover) (for|in) {it} (was|reached|came to) {v}", "what was the revenue of {it}?"]
    - [(Profit|Net income), "{fortune}", "{it} (made|posted|had) a profit of {v}", "profit for {it} was {v}"]
    - [(Costs|Expenses|Spending), "{fortune}", "{it} (spent|had costs of) {v}"]
    - [(Target|Forecast|Budget), "{fortune}", "the (target|planned figure) for {it} (is|was) {v}"]
    - [(Growth|Growth rate), "{share}", "{it} (grew|rose|was up) (by |){v}"]
    - [(Margin|Gross margin), "{share}", "{it} had a margin of {v}"]
    - [(Staff|Headcount|Employees), "{count}", "{it} (employs|has|had) {v} (people|staff|employees)", "how many people work for {it}?"]
- name: "{id}"
  column: (Ticket|Issue|Key|ID)
  called: (ticket {name}|{name}|issue {name})
  alone: (the ticket|your ticket|the issue)
  fields:
    - [(Assignee|Assigned to|Owner), "{person}", "{it} is (assigned to|with|being handled by) {v}", "{v} (owns|is working on|is handling) {it}", "who is working on {it}?"]
    - [(Reporter|Opened by|Created by|Author), "{person}", "{it} was (reported|opened|filed|raised) by {v}", "{v} (reported|opened|filed) {it}"]
    - [(Priority|Severity), (low|medium|high|critical), "{it} (is|has) {v} priority"]
    - [(Status|State), (open|closed|in progress|blocked|resolved), "{it} is (currently |){v}"]
    - [(Opened at|Created|Created at), "{date}", "{it} was (opened|created|filed) on {v}"]
    - [(Due|Due date|Deadline), "{date}", "{it} is due (on|by) {v}", "when is {it} due?"]
    - [(Updated at|Last updated), "{date}", "{it} was last (updated|changed) on {v}"]
- name: "{id}"
  column: (Account|Invoice|Policy|Booking|Reference)
  called: ({name}|number {name})
  alone: (your account|the account|it)
  fields:
    - [(Balance|Current balance), "{money}", "{it} has a balance of {v}", "the balance (of|on) {it} is {v}"]
    - [(Amount due|Outstanding|Owed), "{money}", "{v} is (still |)(owed|due|outstanding) on {it}"]
    - [(Amount paid|Paid|Last payment), "{money}", "{v} (was|has been) paid on {it}"]
    - [(Limit|Credit limit), "{money}", "the limit on {it} is {v}"]
    - [(Deductible|Excess), "{money}", "{it} has a deductible of {v}"]
    - [(Renews on|Renewal date|Next billing date), "{date}", "{it} (renews|is next billed|will renew) on {v}", "when does {it} renew?"]
    - [(Started on|Start date|Check in), "{date}", "{it} (starts|begins) on {v}"]
    - [(Expires at|End date|Valid until), "{date}", "{it} (ends on|expires on|is valid until|runs until) {v}"]
    - [(Interest rate|APR|Rate), "{share}", "the (interest |)rate on {it} is {v}"]
- name: "({noun}-(api|service|db|worker)|/v{1-3}/{noun}|{noun}_{noun})"
  column: (Service|Endpoint|Name|Host)
  called: "{name}"
  fields:
    - [(Port|Listen port), "{1024-9999}", "{it} (listens|runs) on port {v}", "which port does {it} use?"]
    - [(Timeout|Request timeout), "{2-120} seconds", "{it} times out after {v}", "the timeout (of|for) {it} is {v}"]
    - [(Retries|Max retries), "{few}", "{it} (retries|tries again) (up to |){v} times"]
    - [(Replicas|Instances), "{few}", "{it} (runs|has) {v} (replicas|instances)"]
    - [(Rate limit|Requests per minute), "{count}", "{it} (allows|is limited to|accepts) {v} requests( per minute|)"]
    - [(Version|Release), "{0-9}.{0-20}.{0-9}", "{it} (is on|runs|is at) version {v}"]
    - [(Default|Default value), "{count}", "{it} defaults to {v}", "by default, {it} is {v}"]
    - [(Region|Zone), "(us|eu|ap)-(east|west|central)-{1-3}", "{it} (is hosted|runs|is deployed) in {v}"]
- name: "(Standard|Express|Overnight|Economy|International|Freight|Same-day|Pickup)"
  column: (Method|Option|Shipping|Service)
  called: ({name} shipping|{name} delivery|{name})
  fields:
    - [(Delivery time|Time|Takes), "({1-4}-{5-12} (business |)days|{period})", "{it} (takes|arrives in|gets there in) {v}", "how long does {it} take?"]
    - [(Cost|Fee|Price), "({money}|{money}|free)", "{it} (is|costs) {v}"]
    - [(Free over|Free above), "{money}", "{it} is free (on orders |if you spend )(over|above|more than) {v}"]
    - [(Cut-off|Order by), "{clock}", "for {it}, (order|you need to order) (by|before) {v}"]
    - [(Max weight|Weight limit), "{2-70} kg", "{it} (takes|accepts) parcels (of |)up to {v}"]
- name: "({surname}|{phrase}|{city})"
  column: (Name|Item|Type|Category)
  called: "{name}"
  fields: &any
    - ["{noun}", "({count}|{money}|{share})", "the {heading} (of|for) {it} is {v}", "{it} has a {heading} of {v}", "what is the {heading} of {it}?"]
    - ["{noun}", "({count}|{money}|{period})", "{it}'s {heading} is {v}", "for {it}, the {heading} is {v}"]
    - ["{noun} {noun2}", "({count}|{period})", "the {heading} (of|for) {it} is {v}", "{it} has a {heading} of {v}"]
    - ["{noun} date", "{date}", "the {heading} (of|for) {it} is {v}"]
    - ["{noun}", "({person}|{city}|{phrase})", "the {heading} (of|for) {it} is {v}", "{v} is the {heading} (of|for) {it}"]
- name: "({product}|{firm}|{weekday}|{month})"
  column: (Name|)
  called: "{name}"
  fields: *any
