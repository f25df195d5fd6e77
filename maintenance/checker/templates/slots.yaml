# What may fill a slot such as {person}. In one document a slot keeps its value, and {person2} has another.
# (a|b) is one of a and b, and {3-9} a whole number in that range. These slots are filled from open text instead:
# {surname}, {noun}, {phrase} (a noun phrase), {verb_phrase}, {sentence} and {question}.

woman: (Ann|Maria|Priya|Helen|Chloe|Fatima|Yuki|Ingrid|Grace|Nadia|Sofia|Mei|Aisha|Laura|Emma|Rosa|Zoe|Hannah|Olga|Amara|Julia|Leila|Nina|Sarah|Elena|Dana|Rachel|Lucy|Irene|Tessa)
man: (Tom|Raj|Luis|Omar|Ben|Kenji|Marcus|Ivan|David|Kwame|Peter|Hugo|Ahmed|Jonas|Carlos|Liam|Victor|Daniel|Felix|George|Wei|Samir|Oscar|Mark|Paul|Diego|Henry|Noah|Arjun|Jake)
person: ["{woman}", "{man}", "{woman} {surname}", "{man} {surname}", "(Dr.|Ms.|Mr.) {surname}"]
speaker: ["{woman}", "{man}", "{woman}", "{man}", "{woman} {surname}", "{man} {surname}"]
firm: "{surname}( Ltd| Inc| Foods| Labs| Group| Systems| Bank| Energy| Health| Logistics|tech||)"
city: (Leeds|Lyon|Denver|Osaka|Porto|Austin|Berlin|Nairobi|Toronto|Madrid|Dublin|Oslo|Perth|Lima|Boston|Pune|Vienna|Seattle|Cairo|Milan|Glasgow|Chicago|Singapore|Warsaw|Lisbon|Rotterdam|Tokyo|London|Paris|Sydney)
country: (Canada|Germany|Brazil|Japan|India|France|Kenya|Spain|Mexico|Australia|Norway|Italy|the UK|the US|Ireland|Poland)
product: ["(X|A|Z|M|S|RX|GT|T-|K|V){1-9}(0|00|50|5|)", "{surname} (Mini|Pro|Max|Air|Lite|Plus|{2-9})", "Model (A|B|C|D|S|{2-9})"]
plan: (Free|Basic|Starter|Standard|Plus|Pro|Premium|Team|Business|Enterprise|Gold|Silver|Bronze|Family|Student|Growth|Essential|Ultimate|Lite|Flex)
id: ["{10000-99999}", "(A|B|SO|INV|TK|ORD|REQ)-{1000-9999}", "#{100-9999}"]
colour: (black|white|red|blue|green|silver|grey|navy|beige|orange)
weekday: (Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday)
month: (January|February|March|April|May|June|July|August|September|October|November|December)
year: "{1985-2027}"
date: "{2019-2027}-(01|02|03|04|05|06|07|08|09|10|11|12)-(0{1-9}|1{0-9}|2{0-8})"
day: ["{month} {1-28}", "{1-28} {month}", "{month} {1-28}, {year}"]
deadline: ["{weekday}", "{weekday}", "next {weekday}", "{day}", "(tomorrow|tonight|noon|next week|the end of the month|the end of the day)"]
clock: "(0{6-9}|1{0-9}|2{0-2}):(00|00|30|15|45)"
count: ["{2-12}", "{2-99}", "{2-60}0", "{2-9},{100-999}", "{100-999}"]
few: "{2-12}"
money: ["($|$|£|€)({3-99}|{3-199}.(99|50|95)|{10-99}0|{1-9},{1-9}00)"]
fortune: ["($|$|£|€|)({2-900}|{1-30}.{1-9}) (million|million|billion)"]
share: ["{2-95}%", "{1-30}.{1-9}%"]
period: ["{2-90} days", "{2-12} (weeks|months|years|hours|business days|working days)", "(15|20|30|45|90) minutes"]
team: (Sales|Finance|Legal|Support|Marketing|Engineering|Design|Operations|Security|Payroll|HR|Research|Billing|Platform)
job: (engineer|designer|accountant|nurse|manager|analyst|teacher|lawyer|director|chemist|architect|editor|surgeon|pilot|consultant)
cover: (warranty|policy|plan|insurance|guarantee|membership)
figure: (sales|revenue|profits|exports|costs|orders|earnings|losses|investments|donations|savings)
people: (employees|members|customers|guests|students|tenants|users|contractors|visitors|managers|patients|drivers|residents|admins|passengers|interns)
action:
  - "{verb_phrase}"
  - "{verb_phrase}"
  - "(send|review|update|sign|draft|check|approve|prepare|share|cancel|fix|book|order|print|archive|test|submit|delete) the (report|contract|invoice|budget|slides|schedule|proposal|refund|quote|agenda|release notes|survey|design|login bug|shipment|application|backup|{noun})"
  - (share your password|use public Wi-Fi|wear a helmet|lock the door|bring pets|smoke indoors|park in the yard|show your badge|drink alcohol|take it with food|open the casing|unplug the device|use bleach|immerse the base in water|install other software|sublet the flat|keep your receipt|feed the animals|take photographs|leave children alone|reuse old passwords|drive after a dose|call the supplier|work from abroad|store it in the fridge|accept gifts|report an incident|restart the router|resell tickets|copy customer data|charge it overnight|tumble dry the cover|enable two-factor authentication|touch the lens|block the vents)
thing:
  - "{phrase}"
  - "{phrase}"
  - (gift cards|water damage|accidental drops|lost luggage|dental care|software downloads|opened cosmetics|underwear|perishable goods|custom orders|batteries|normal wear and tear|theft|flood damage|shoes|books|sale items|manufacturing defects|cracked screens|parking fines|hotel stays|taxi fares|alcohol|meals|liquids|sharp objects|laptops|pre-existing conditions|eye tests|prescriptions|glass|pizza boxes|plastic bags|earrings|furniture|labour costs|spare parts|travel insurance|airport transfers|power banks|fireworks|swimwear|headphones|cosmetic damage|physiotherapy)
feature:
  - "{phrase}"
  - (single sign-on|phone support|priority support|API access|free Wi-Fi|outdoor seating|valet parking|street parking|a parking garage|takeout|delivery|live music|reservations|offline mode|audit logs|a free trial|Bluetooth|GPS|fast charging|breakfast|air conditioning|a pool|wheelchair access|custom domains|backups|auto-renewal|noise cancelling|tracking|insurance|a balcony|analytics|encryption|a touchscreen|free shipping)

papers: the (provided |given |retrieved |available |attached |above |||)(documents|passages|context|information|text|sources|article|data|transcript|table|page|policy|notes|records|documentation|materials|search results|JSON)
topic: ["{thing}", "{feature}", "the {noun}", "{firm}", "(pricing|refunds|the deadline|your order|the warranty|that topic|this|that|delivery times|the meeting)", "how to {action}", "whether you can {action}", "when {person} will {action}", "who will {action}", "the price of the {product}", "why {firm} had to {action}"]

# Words before a claim that assert nothing themselves.
preface:
  - "(Based on|According to|From|Going by|Judging from|Per|Looking at|As stated in|As shown in|In) {papers}, "
  - "(Based on|According to) {papers}( you shared| provided| I have| you gave me|), "
  - "(Sure|Of course|Certainly|Good question|Great question|Good news|Unfortunately|In short|To summarize|In summary|Also|Additionally|However|Overall|Just so you know|For what it's worth|To answer your question|Finally|Thanks for asking|Sorry|Heads up|Note)(, |, |: | — | - )"
  - "(Please note that|Keep in mind that|It looks like|I can confirm that|I'm sorry, but|I'm afraid|I'm happy to say that|Thanks for waiting, and|I checked, and|I see that|It's worth noting that|The good news is that|Happy to help:|I apologize for the confusion, but) "
  - "{papers} (says|states|mentions|shows|notes|indicates|explains|confirms) that "
  - "(Passage|Document|Source) {1-3} (says|states|mentions) that "
  - "I (couldn't|could not|can't) find (anything about|details on) {topic}, but "
# Words after one.
afterword:
  - "(, so|, and|, but|;| —) (let me know if (you need more|that helps|you have questions)|I hope that helps|feel free to ask if anything is unclear|thanks for your patience|sorry for the trouble)"
  - ", (according to|as stated in|as shown in|based on) {papers}"
  - ", but {papers} (doesn't|does not) (say more|mention {topic}|give further details)"
opening:
  - "(Sure|Sure thing|Of course|Certainly|Absolutely|Okay|OK|Got it|No problem|Alright|Hi|Hello|Hi there|Hey|Good morning|Understood|Right|Welcome back|Gladly|You bet|Great)(!|!|.)"
  - "(Hi|Hello|Dear|Hey|Thanks|Good afternoon) ({woman}|{man}|team|all|there)(,\n\n|!)"
  - "(Great|Good|Excellent|That's a great|That's a good|What an interesting|Fair) (question|point)(!|.)"
  - "(I'd be|I'm|I am|I would be|Always|We're) (happy|glad|delighted) to (help|assist|explain|clarify|summarize it|look into it)( you| with that| with {topic}||)(!|.)"
  - "(Happy to help|Glad you asked|Let's take a look|Let me check|Let me explain|Let me break it down|One moment, please|I can help with that|I had a look|I've checked {papers}|I went through {papers} for you|Let's go through it step by step|It depends|Good news|Bear with me)(!|.)"
  - "(Thanks|Thank you|Many thanks|Thanks so much) for (asking|your question|reaching out|getting in touch|your patience|waiting|contacting us|your message|the details|sharing {papers}|asking about {topic})(!|.)"
  - "(I'm sorry|Sorry|I apologize|We apologise|Apologies|I'm so sorry) (to hear that|for the confusion|for the delay in replying|for any inconvenience|about that|for the trouble|you're having trouble|to hear about {topic})(!|.)"
  - "I (understand|know|can see) (how frustrating (this|that) (is|must be)|your concern|why you're asking|this can be confusing)."
  - "{lead_in}"
  - "{lead_in}"
  - "{lead_in}"
lead_in:
  - "(Sure! |Sure, |Certainly! |Okay, |Based on {papers}, |||||)(here is|here's|below is|the following is) (a|a quick|a brief|a short|the|a concise|an objective) (summary|overview|breakdown|rundown|recap|comparison|answer|list)( of {papers}| of {topic}| in {20-200} words| of the call| of the key points| for you||)(:|:|:|.)\n\n"
  - "(Based on {papers}, |||)here (is|'s) (what I found|what you need to know|what {papers} says|how it works|how to {action}|the gist|what was agreed|how they compare|where things stand)( about {topic}|||)(:|:|.)\n\n"
  - "(Here are|These are|Below are) (the|some|a few) (key points|main points|details|steps|options|highlights|action items|facts|rules|things to know)( from {papers}| about {topic}||)(:|:|.)\n\n"
  - "(To {action}, (follow these steps|do the following)|The (details|steps|key points|main differences) are as follows|A few things to note|In short|To sum up|Quick recap|Two things|Keep the following in mind|In a nutshell|The short version):\n\n"
  - "\n\n(## |### |# )(Summary|Overview|Key points|Answer|Details|Next steps|Action items|Pricing|Notes|Conclusion|TL;DR|Sources|Background|Recap)\n\n"
  - "\n\n**(Summary|Overview|Key takeaways|Answer|Details|Decisions|Action items|Bottom line)(:|)**\n\n"
closing:
  - "(Please |Just |Do |||)(let (me|us) know|tell me|reach out|get in touch|ask|write back|shout) if (you (need|want|would like|'d like) (anything else|more details|more help|a longer summary|me to {action}|help with {topic})|you have (any |any other |more |further )questions|anything is unclear|that helps|there's anything else I can do|I missed something|it still doesn't work)(!|.|.)"
  - "If you (have (any |more |other |further )questions|need (anything else|more help|more information)|'d like to know more)( about {topic}||), (just ask|feel free to ask|let me know|I'm here to help|please don't hesitate to reach out|I'm happy to help)(!|.)"
  - "(Feel free|Don't hesitate|You're welcome) to (ask (more questions|if you need more|about {topic})|reach out|come back any time|follow up)(!|.)"
  - "(I hope|Hope|Hopefully) (this|that) (helps|answers your question|clears things up|is useful|makes sense|summary is helpful)(!|.)"
  - "(Have a (great|nice|good|lovely) (day|weekend|trip|evening)|Good luck( with {topic}|)|Enjoy( your stay| your meal|)|Take care|Thanks again|You're welcome|Happy (cooking|coding|travels|shopping)|Safe travels|Cheers|That's all|That's it|Glad I could help|Get well soon|Stay safe|Talk soon)(!|.)"
  - "\n\n(Best regards|Kind regards|Best|Sincerely|Thanks|Warm wishes),"
  - "(Would you like|Do you want|Do you need) (me to {action}|more details|to know more about {topic}|help with {topic}|a comparison|anything else)?"
  - "(Is there anything else (I can help with|you'd like to know)|Anything else|Does that help|Does that answer your question|Shall I {action}|Can you tell me more about {topic}|Which (one|plan|model|order) do you mean|Could you (share|send|confirm) your (order number|email address|details)|What would you like to do next|Want me to {action})?"
  - "(I can|I could|I'd be glad to) (go into more detail|explain further|summarize the rest|help you with {topic}|look that up)(| too) if (you like|you want|that helps|needed)."
  - "{question}"
  - "{refusal}"
  - "{refusal}"
refusal:
  - "(Unfortunately, |Sorry, |I'm sorry, but |I'm afraid |However, |Apologies, but ||||)I (could not|couldn't|can't|cannot|was unable to|didn't|wasn't able to|don't) (find|see|locate) (that|this|it|an answer|any information (about|on) {topic}|anything about {topic}|any mention of {topic}|{topic})( in {papers}| in {papers}|)."
  - "(Unfortunately, |Sorry, |However, |Note that ||||){papers} (does not|doesn't|do not|don't) (say|mention {topic}|specify {topic}|(contain|provide|include|give) (any |enough |specific |)(information|details) (about|on) {topic}|answer (this|your question)|address {topic})."
  - "(Sorry, |I'm sorry, but |||)I (don't|do not) (know|have (enough information|that information|access to {topic}|details about {topic})( to answer| to say|))."
  - "(I'm|I am) (not sure|not able to (answer|say|confirm) (that|this)|unable to (answer|help with) (that|this|your question))( based on {papers}| from {papers}|)."
  - "(Unable to answer|This cannot be (answered|determined)|It is (not possible|impossible) to (say|tell)|It's (unclear|not clear)) (based on|from) {papers}."
  - "There is (no|not enough) (information|detail) (about|on) {topic} in {papers}."
  - "(Sorry, |I'm sorry, but |As an AI, ||)I (can't|cannot|won't) (help with that|give (legal|medical|financial) advice|share that|speculate|browse the web)."
