# Short sources, each with claims under their labels. [[...]] marks the words that are wrong, "=>" parts a question
# from its answer, and a line of "---" parts two passages. A `source` is any one of its list. The scenes that
# an NLI model finds hardest have a `weight`, and are drawn so many times as often.

- weight: 3
  source:
    - "(You must not|Do not|Never|Please do not|Don't|You may not|You should never|You are not allowed to|It is forbidden to|{people} must not|For your safety, never|You agree not to|Under no circumstances should you):\n\n- {action}\n- {action2}\n\n(You must|Always|You should|Please|Make sure you|Remember to|You are required to|Be sure to):\n\n- {action3}\n- {action4}"
    - "(## |### )(Do|Dos|Required|What you must do|Best practices|Your duties)\n\n- {action3}\n- {action4}\n\n(## |### )(Don't|Don'ts|Prohibited|What not to do|Things to avoid|Forbidden activities|Not allowed|Common mistakes)\n\n- {action2}\n- {action}"
    - "(Always|You must|You need to) {action3}, and {action4}. (Never|Do not|You must not) {action} or {action2}."
  supported:
    - "(you must not|you shouldn't|do not|never|don't|you can't|you aren't allowed to|you're not supposed to|it is against the rules to|you should never|be careful not to) ({action}|{action2}|{action} or {action2})."
    - "(you must|you should|you need to|you have to|be sure to|remember to|always|you are expected to|please) ({action3}|{action4})."
    - "you should {action3}, but (not|never) {action}."
    - "(You must not|Don't|Never):\n- {action}\n- {action2}\n\n"
    - "(can|may|should) I {action}? => (No.|No, you (can't|shouldn't|must not).|No, that's not allowed.)"
    - "(do I have to|should I|must I) {action3}? => (Yes.|Yes, you should.)"
  contradicted:
    - "[[(you must|you should|you can|you may|always|you are allowed to|it's fine to|be sure to|you need to|feel free to)]] ({action}|{action2})."
    - "[[({action}|{action2})]]."
    - "(You must|You should|Always|You can|Things to do):\n- {action3}\n- [[{action}]]\n\n"
    - "(You must not|Don't|Never):\n- [[{action4}]]\n- {action}\n\n"
    - "[[(you must not|you shouldn't|never|don't|you don't need to|you can't)]] ({action3}|{action4})."
    - "(never|don't|you must not) {action} or [[{action3}]]."
    - "(can|may|should) I {action}? => [[(Yes.|Yes, you can.|Yes, that's fine.)]]"
    - "(do I have to|should I) {action3}? => [[No.]]"
  not_found: ["(you must not|you must|never|you should) [[{action5}]].", "you must not {action}, [[or you will be fined {money}]].", "can I {action5}? => [[(Yes|No).]]"]
- source:
    - "(You must not|Do not|Never|You may not|{people} (cannot|must not|are not permitted to)|Please don't):\n(\n|)(- |* |1. ){action}(\n- {action2}|)"
  supported: ["(you must not|you shouldn't|do not|never|you can't|it is not permitted to) {action}."]
  contradicted: ["[[(you must|you should|you can|you may|always|it is okay to)]] {action}."]
- source:
    - "(You must|Always|You should|Please|{people} (must|should|have to)|Before you start|You need to):\n(\n|)(- |* |1. ){action}(\n- {action2}|)"
  supported: ["(you must|you should|you need to|be sure to|) {action}."]
  contradicted: ["[[(you must not|you should not|never|don't|there is no need to)]] {action}."]
- source:
    - "(The|This|Our|Your) {cover} (covers|includes|pays for|applies to):\n\n- {thing}\n- {thing2}\n\n(It|The {cover}) (does not cover|doesn't cover|excludes|does not apply to|will not pay for):\n\n- {thing3}\n- {thing4}"
    - "## (Exclusions|Not covered|What is not covered|What's not included|Excluded|Out of scope)\n\n- {thing3}\n- {thing4}\n\n## (Covered|What is covered|What's included|Coverage|Included)\n\n- {thing}\n- {thing2}"
    - "We cover {thing} and {thing2}(, but not|. We do not cover|. This excludes) {thing3} or {thing4}."
  supported:
    - "({thing}|{thing2}) (is|are) (covered|included)."
    - "({thing3}|{thing4}) (is not|isn't|are not|aren't) (covered|included)."
    - "({thing3}|{thing4}) (is|are) excluded."
    - "(you're|you are) covered for {thing}(, but not for {thing3}| and {thing2}|)."
    - "(is|are) {thing3} covered? => (No.|No, unfortunately not.)"
    - "(is|are) {thing} covered? => (Yes.|Yes, it is.)"
    - "(It covers|Covered|What's included):\n- {thing}\n- {thing2}\n\n"
    - "(It does not cover|Not covered|Exclusions):\n- {thing3}\n- {thing4}\n\n"
    - "what is (excluded|not covered)? => {thing3} and {thing4}."
  contradicted:
    - "({thing3}|{thing4}) [[(is|are) (covered|included)]]."
    - "({thing}|{thing2}) [[(is not covered|are not covered|isn't included|is excluded)]]."
    - "(it|the cover) (covers|includes) {thing} and [[{thing3}]]."
    - "(It covers|Covered|What's included):\n- {thing}\n- [[{thing4}]]\n\n"
    - "(It does not cover|Not covered|Exclusions):\n- [[{thing2}]]\n- {thing3}\n\n"
    - "(is|are) {thing3} covered? => [[Yes.]]"
    - "(is|are) {thing} covered? => [[No.]]"
  not_found: ["[[{thing5}]] (is|are|is not) covered.", "{thing} is covered [[(for {period}|up to {money}|worldwide)]]."]
- source: ["(The|This|Our) {cover} (does not cover|doesn't cover|excludes|never covers):\n(\n|)- {thing}\n- {thing2}"]
  supported: ["({thing}|{thing2}) (is not|isn't|are not) covered.", "(it|the {cover}) (does not cover|excludes|won't pay for) ({thing}|{thing2})."]
  contradicted: ["({thing}|{thing2}) [[(is|are) covered]].", "(it|the {cover}) [[(covers|pays for)]] ({thing}|{thing2})."]
- source:
    - "(#|##|###) (Non-returnable items|Non-refundable|Items that cannot be returned|Final sale|Not eligible for return|No returns)\n\n- {thing}\n- {thing2}\n\n## (Returnable items|Eligible for return|What you can return|Refundable)\n\n- {thing3}"
    - "You can return {thing3} within {period}.\n\n## (Non-returnable items|Exceptions|What we can't take back)\n\n({thing} and {thing2}.|- {thing}\n- {thing2})"
  supported: ["({thing}|{thing2}) (cannot be returned|can't be sent back|are non-returnable|are not returnable).", "you (can't|cannot) return ({thing}|{thing2}).", "(you can return {thing3}|{thing3} can be returned).", "can I return {thing}? => No."]
  contradicted: ["({thing}|{thing2}) [[(can be returned|are returnable|are eligible for return)]].", "you [[can]] return ({thing}|{thing2}).", "{thing3} [[cannot]] be returned.", "can I return {thing}? => [[Yes.]]"]
  not_found: ["[[{thing4}]] cannot be returned."]
- source:
    - "## (Prohibited items|Not allowed|Banned|Not accepted|Unsupported|Not permitted|Ineligible|Unavailable|Not supported)\n\n- {thing}\n- {thing2}(\n\n## (Allowed|Permitted items|Accepted|Supported|Eligible|Available)\n\n- {thing3}|\n\n{thing3} (are|is) (fine|allowed|accepted).)"
    - "(We accept|The following are allowed|We support): {thing3}.\n\n(The following are not (allowed|accepted|supported)|We (cannot|do not) (accept|support|allow)|Everything is allowed except):\n\n- {thing}\n- {thing2}"
  supported: ["({thing}|{thing2}) (are not|is not|aren't) (allowed|accepted|permitted).", "{thing3} (is|are) (allowed|accepted|fine)."]
  contradicted: ["({thing}|{thing2}) [[(are|is) (allowed|accepted|permitted|supported|fine)]].", "{thing3} [[(is not allowed|are banned|is not accepted)]]."]
- source:
    - "## (Version |v|Release ){1-4}.{0-9}\n\n### (Added|New)\n\n- {feature}\n\n### (Removed|Dropped)\n\n- {feature2}\n\n### (Planned|Coming soon|Roadmap)\n\n- {feature3}\n\n### Fixed\n\n- A crash in {feature4}"
  supported: ["{feature} (was added|is new|was introduced).", "{feature2} (was removed|is no longer available|has been dropped).", "{feature3} is (planned|not available yet|still to come).", "a crash in {feature4} was fixed."]
  contradicted: ["{feature2} was [[added]].", "{feature} (was|has been) [[removed]].", "{feature3} [[(is available now|was added|has been released)]].", "a crash in [[{feature}]] was fixed."]

- weight: 5
  source:
    - "{speaker}: (I'll|I will|I can|Let me|I'm going to|I promise to) {action} by {deadline}.\n{speaker2}: (Great|Thanks|OK|Sounds good|Perfect)(.|,) (I'll|And I will|Then I'll|I can) {action2}( by {deadline2}|).\n{speaker3}: {sentence}"
    - "{speaker2}: {speaker}, (can|could|would) you {action} by {deadline}?\n{speaker}: (Sure|Yes|Will do|No problem|Yep, I'm on it|Of course). (And you'll|Can you) {action2}?\n{speaker2}: (Yes, I will|Sure, leave that to me|I'll do that).\n{speaker3}: {sentence}"
    - "[00:0{1-4}] {speaker3}: Who (can|will|is going to) {action}?\n[00:0{5-9}] {speaker}: (I can|I will|I'll take that|That's me), by {deadline}.\n[00:1{0-4}] {speaker3}: And who will {action2}?\n[00:1{5-9}] {speaker2}: (I'll do it|Me|I can do that|Leave it with me)."
  supported:
    - "{speaker} (will|promised to|agreed to|is going to|offered to|committed to|is to|volunteered to) {action}( by {deadline}|)."
    - "{speaker2} (will|agreed to|promised to|is going to) {action2}."
    - "{speaker} will {action}(, and|, while|;) {speaker2} will {action2}."
    - "\n- (**{speaker}**|{speaker}): {action}( by {deadline}|)\n"
    - "who will {action}? => {speaker}( will|)."
    - "when will {speaker} {action}? => By {deadline}."
  contradicted:
    - "[[({speaker2}|{speaker3})]] (will|promised to|agreed to|is going to|offered to|committed to|volunteered to) {action}( by {deadline}|)."
    - "[[({speaker}|{speaker3})]] (will|agreed to|promised to) {action2}."
    - "{speaker} (will|promised to) {action} by [[{deadline2}]]."
    - "{speaker} [[(refused to|won't|declined to)]] {action}."
    - "{speaker} will {action}, and [[{speaker3}]] will {action2}."
    - "\n- [[{speaker2}]]: {action}( by {deadline}|)\n"
    - "who will {action}? => [[{speaker2}]]( will|)."
  not_found: ["{speaker} will [[{action3}]].", "{speaker} will {action} [[and {action3}]].", "[[{speaker4}]] will {action}."]
- source:
    - "{speaker}: (I think we should|Why don't we|I suggest we|Maybe we could|Shall we) {action}.\n{speaker2}: (No, I don't think so|I disagree|I'd rather not|That won't work). (Let's|We should) {action2} instead.\n{speaker}: (Fine|OK, agreed|All right, let's do that|Fair enough, we'll go with that)."
  supported: ["{speaker} (suggested|proposed) that they {action}.", "{speaker2} (disagreed|objected|was against the idea).", "(they|the team) (agreed|decided) to {action2}.", "{speaker2} (wanted|preferred|proposed) to {action2}."]
  contradicted: ["[[{speaker2}]] (suggested|proposed) that they {action}.", "(they|the team) (agreed|decided) to [[{action}]].", "[[{speaker}]] (objected|was against the idea).", "{speaker2} [[agreed]] to {action}."]
- weight: 2
  source:
    - "(Customer|Caller): (Hi, |Hello. |)I was charged {money} for {thing}. Can I get (a refund|my money back)?\nAgent: (I'm sorry|Unfortunately), I can't refund (that|it), but I can (offer|give you) a credit of {money2}. (It takes|You'll see it in) {period}.\n(Customer|Caller): OK. I'll {action}.\nAgent: Thanks. I'll {action2} by {deadline}."
  supported: ["the customer (was charged|paid) {money}( for {thing}|).", "the customer (asked for|wanted|requested) a refund.", "the agent (offered|gave) a {money2} credit( instead of a refund|).", "the agent (could not|declined to) (give|issue) a refund.", "the agent (will|promised to) {action2}( by {deadline}|).", "the customer (will|said they would) {action}.", "the credit (takes|should appear in) {period}.", "did the customer get a refund? => No."]
  contradicted: ["the agent [[(refunded|issued a refund of|agreed to refund)]] {money}.", "the agent offered a credit of [[{money}]].", "the [[customer]] (will|promised to) {action2}.", "the [[agent]] (will|promised to) {action}.", "the customer was charged [[{money2}]].", "the credit takes [[{period2}]].", "did the customer get a refund? => [[Yes.]]"]
  not_found: ["the agent [[(escalated the case to a manager|waived the fee|sent a replacement)]].", "the customer [[threatened to cancel]]."]
- source:
    - "{speaker}: (Let's meet|The launch is|We ship) on {weekday}.\n{speaker2}: (I'm away then|That's too early|{weekday} doesn't work). (How about|Can we do) {weekday2}?\n{speaker}: (OK|Sure|Fine), {weekday2} (it is|works|then). (My|Our) budget is {money}.\n{speaker2}: (Mine|Ours) is {money2}. I haven't had time to {action} yet."
  supported: ["they (settled on|agreed on|moved it to) {weekday2}.", "{speaker}('s budget is| has a budget of) {money}.", "{speaker2}('s budget is| has) {money2}.", "{speaker2} (still has to|has yet to) {action}."]
  contradicted: ["they (settled on|agreed on|moved it to) [[{weekday}]].", "{speaker}('s budget is| has a budget of) [[{money2}]].", "[[{speaker}]] (still has to|has yet to) {action}.", "{speaker2} [[(already managed|found time)]] to {action}."]

- weight: 6
  source:
    - "(The firm|{firm}|The company|Management) (expects|forecasts|projects|predicts|is targeting|anticipates|hopes for|aims for) {figure} of {fortune}( next year| in {year}| this quarter||)."
    - "{figure} (are expected to|could|may|are forecast to|should|are projected to) (reach|hit|total) {fortune}( next year| by {year}|)."
  supported: ["{figure} (are expected to be|could reach|are forecast at|are projected at|may come to) {fortune}.", "the (forecast|outlook|expectation) is for {figure} of {fortune}.", "(the firm|the company) (expects|anticipates) {figure} of {fortune}."]
  not_found: ["{figure} [[(were|was|reached|came to|totalled|hit|rose to|stood at|have reached)]] {fortune}.", "(the firm|the company) [[(had|reported|made|achieved|posted|recorded)]] {figure} of {fortune}."]
  contradicted: ["{figure} are expected to be [[{fortune2}]]."]
- weight: 5
  source:
    - "{firm} has {count} (customers|users|members|shops). (It|The company|{person}) (expects|hopes|aims|plans) to (have|reach) {count2} (by {year}|next year|by {month})."
    - "{speaker}: We have {count} (customers|users|members|shops) now. (I expect|I'm hoping for|We should get to|The forecast is) {count2} by {month}."
  supported: ["(there are|they have|it has) {count}( of them| so far|).", "the number (is expected to|could|may) (reach|grow to) {count2}.", "the (forecast|goal) is {count2}."]
  not_found: ["the number [[(has reached|is now|reached|stands at)]] {count2}.", "[[(there are|they have|it has|it now has)]] {count2}( of them|)."]
- source:
    - "(The firm|{firm}|The company) (had|reported|posted|recorded|achieved) {figure} of {fortune}( last year| in {year}|)(, and expects {fortune2} next year|. It forecasts {fortune2} for next year|, against a target of {fortune2}|)."
  supported: ["{figure} (were|reached|came to|totalled|stood at) {fortune}.", "what were {figure}? => {fortune}."]
  contradicted: ["{figure} (were|reached|came to|totalled) [[{fortune2}]].", "what were {figure}? => [[{fortune2}]]."]
- weight: 3
  source:
    - "{firm} (plans to|intends to|hopes to|may|might|wants to|is considering whether to|has proposed to|is expected to|aims to|is in talks to) (open|build) (a plant|an office|a store) in {city}. It (opened|built) one in {city2} in {year}."
  supported: ["{firm} (may|could) (open|get) a site in {city}.", "a site in {city} is (under consideration|a possibility|not open yet).", "{firm} (opened|has|set up) a site in {city2}."]
  not_found: ["{firm} [[(opened|has opened|built|has|runs)]] (a plant|an office|a store|a site) in {city}."]
  contradicted: ["{firm} opened a site in [[{city}]] in {year}."]
- source:
    - "{person} (alleged|claimed|suspects|believes|fears) that {firm} (had lost|lost|leaked|hid|sold) {thing}. {firm} (denies this|denied it|rejected the claim|disputes that)."
    - "{firm} (denied|has denied|rejected claims by {person}) that it (lost|leaked|hid|sold) {thing}( as {person} alleges|, which {person} had claimed)."
  supported: ["{person} (accused {firm}|made a claim against {firm}).", "{firm} (denies|disputes) the (claim|allegation)."]
  not_found: ["{firm} [[(lost|leaked|hid|sold)]] {thing}."]
  contradicted: ["{firm} [[(admitted|confirmed)]] (it|the claim).", "[[{person}]] denied the allegation."]
- source:
    - "(If|When|Provided that|As long as) you {action} within {period}, you (get|will receive|are entitled to) (a full refund|your money back). (After that|Otherwise|Later), (we charge|there is) a fee of {money}."
    - "(Refunds are only given|You only get a full refund) if you {action} within {period}. (After that|Past this point), a {money} fee applies."
  supported: ["you (get|can get) a refund if you {action} (within|in the first) {period}.", "to (get|qualify for) a refund, {action} within {period}.", "after {period}, (you pay|there's a fee of|it costs) {money}.", "how long do I have? => ({period}|Up to {period})."]
  contradicted: ["you get a full refund [[(at any time|whenever you like|in all cases|no matter when)]].", "you get a refund if you {action} within [[{period2}]].", "you get a refund if you {action} [[after]] {period}.", "there is [[(no|never a)]] fee.", "how long do I have? => [[{period2}]]."]
- source:
    - "(Only {people}|{people}, but not {people2},) (can|may|are allowed to) {action}. {people2} (must|have to|need to) {action2}( first|)."
    - "## {people}\n\n(You|They) (can|may) {action}.\n\n## {people2}\n\n(You|They) (cannot|may not) {action}, and must {action2}."
  supported: ["{people} (can|are allowed to|are permitted to) {action}.", "{people2} (can't|are not allowed to) {action}.", "{people2} (are required to|must|need to) {action2}.", "who can {action}? => {people}."]
  contradicted: ["[[({people2}|anyone|everyone)]] can {action}.", "{people} [[cannot]] {action}.", "{people2} [[(need not|don't have to)]] {action2}.", "who can {action}? => [[{people2}]]."]
  not_found: ["{people} [[(must|are required to)]] {action}.", "[[{people}]] must {action2}."]
- source:
    - "(Orders|Purchases|Expenses|Claims) (over|above|of more than) {money} (need|require) (approval from|sign-off by) {team}. (You get|There is a limit of|We allow) (up to|at most|no more than) {few} (requests|claims) a year, and (need|must give) at least {period}' notice."
  supported: ["{team} (has to|must) approve anything (over|above|that exceeds) {money}.", "the (maximum|limit) is {few} a year.", "the minimum notice is {period}.", "you need to give {period}' notice( or more|)."]
  contradicted: ["{team} must approve anything [[(under|below)]] {money}.", "[[{team2}]] must approve anything over {money}.", "you get [[(at least {few}|an unlimited number of)]] (requests|claims) a year.", "the [[maximum]] notice is {period}."]
- source:
    - "To {action}:\n\n1. {action2}.\n2. {action3}.\n3. Wait {period}.\n4. {action4}."
    - "To {action}, first {action2}. Then {action3} and wait {period}. Finally, {action4}."
  supported: ["(first|to start|to begin), {action2}.", "{action2}, (then|and then|and after that) {action3}.", "(the last step is to|finally,) {action4}.", "to {action}, (you need to |){action2} and {action3}.", "(give it|wait|wait for) {period}.", "\n1. {action2}\n2. {action3}\n\n"]
  contradicted: ["[[(first|to start)]], {action4}.", "{action4} [[before]] you {action2}.", "wait [[{period2}]]."]
  not_found: ["(then|next,|finally,) [[{action5}]].", "{action2} [[and {action5}]]."]

- source:
    - "{woman} {surname} (is|works as) a {job} (in|from) {city}.\n---\nShe (won a prize|retired|joined {firm}|moved abroad) in {year}. She (has|owns) {few} {noun}s."
    - "{woman} {surname} (runs|leads) {team}, and is a {job} in {city}.\n---\n(She|Her sister) (resigned|was promoted) in {year}, and has {few} {noun}s.\n---\n{sentence}"
  supported: ["{woman}( {surname}|) is a {job}.", "{woman} {surname} is (based in|from) {city}."]
  not_found: ["[[{woman}( {surname}|)]] has {few} {noun}s.", "[[{woman}( {surname}|)]] (won a prize|retired|resigned|was promoted|moved abroad) in {year}."]
- source:
    - "{woman} {surname} (is|works as) a {job} (in|from) {city}. She (retired|stepped down) in {year}. She (has|owns) {few} {noun}s.\n---\n{woman2} {surname2} is a {job2}. She will {action} in {month}."
    - "{woman2} {surname2}, a {job2}, says that she will {action} in {month}. Her colleague {woman} {surname} is a {job} in {city}. She retired in {year} and has {few} {noun}s."
  supported: ["{woman}( {surname}|) has {few} {noun}s.", "{woman}( {surname}|) (retired|stopped working) in {year}.", "{woman2} will {action} in {month}.", "{woman} is a {job}. She retired in {year}.", "the {job} from {city} retired in {year}.", "when will {woman2} {action}? => In {month}."]
  contradicted: ["[[{woman2}( {surname2}|)]] retired in {year}.", "[[{woman}]] will {action} in {month}.", "{woman2} is a {job2}. [[She retired in {year}.]]", "when will {woman2} {action}? => In [[{month2}]]."]
- source:
    - "{man} {surname} (chairs|heads) {firm}.\n---\nHe (was fined|paid|donated) {money} in {month}."
    - "{man} {surname} (chairs|heads) {firm}.\n---\nThe {product} is new.\n---\nHe paid {money} in {month}."
  supported: ["{man} {surname} (leads|is the head of) {firm}."]
  not_found: ["[[({man} {surname}|{surname}|the head of {firm})]] (paid|was fined|donated) {money}( in {month}|)."]
- source: ["{man} {surname} (chairs|heads) {firm}. He (paid|spent) {money} in {month}.(\n---\n{sentence}|)"]
  supported: ["({man} {surname}|{surname}|the head of {firm}) (paid|spent) {money}( in {month}|)."]
  contradicted: ["({man} {surname}|{surname}) paid [[{money2}]]."]
- source:
    - "{firm} (bought|acquired|took over|purchased) {firm2} from {firm3} for {fortune}( in {month}|)."
    - "{firm3} sold {firm2} to {firm} for {fortune}."
  supported: ["{firm2} was (bought|acquired) by {firm}.", "{firm3} sold {firm2}( to {firm}|).", "{firm} paid( {firm3}|) {fortune} for {firm2}.", "{firm} (now owns|bought) {firm2}."]
  contradicted: ["[[{firm2}]] (bought|acquired) [[{firm}]].", "[[{firm}]] sold {firm2} to [[{firm3}]].", "[[{firm3}]] paid {fortune} for {firm2}.", "[[{firm}]] was acquired by [[{firm2}]]."]
- source:
    - "{person} (lent|loaned) {money} to {person2}, who (moved|relocated) from {city} to {city2}. {person3} (replaced|succeeded|took over from) {person} as {job}."
    - "{person2} borrowed {money} from {person}, and left {city} for {city2}. {person} was (replaced|succeeded) by {person3} as {job}."
  supported: ["{person2} (borrowed|got a loan of) {money} from {person}.", "{person} lent {person2} {money}.", "{person2} moved to {city2}( from {city}|).", "{person3} (is the new|became the) {job}.", "{person} was the {job} before {person3}."]
  contradicted: ["[[{person}]] borrowed {money} from [[{person2}]].", "[[{person2}]] lent [[{person}]] {money}.", "{person2} moved (to [[{city}]]|from [[{city2}]] to [[{city}]]).", "[[{person}]] (replaced|succeeded) [[{person3}]]."]
- source: ["{figure} (rose|grew|climbed|increased) (by |){share} (from {fortune} to {fortune2}|to {fortune2}, from {fortune}), while {figure2} (fell|dropped|declined) {share2}."]
  supported: ["{figure} (were up|went up|increased by) {share}.", "{figure} (reached|are now) {fortune2}.", "{figure2} (were down|went down|decreased)( {share2}|).", "did {figure2} (rise|go up)? => No."]
  contradicted: ["{figure} (were up|increased by) [[{share2}]].", "{figure} (reached|rose to) [[{fortune}]].", "{figure2} [[(were up|rose|grew)]] {share2}.", "{figure} [[fell]] {share}.", "did {figure2} (rise|go up)? => [[Yes.]]"]
  not_found: ["{figure} rose {share} [[(thanks to|because of|driven by) {thing}]].", "{figure} rose {share}, [[(a record|beating expectations|the most in a decade)]]."]
- weight: 3
  source:
    - "{firm} (expects|hopes for|would like|wants|plans for) (its|the) {people} to {action} (by {month}|from {year}|once the work is done|next year). (They|The {people}) (already |now |){action2}."
  supported: ["{people} (are expected to|may|might) {action}.", "{people} {action2}."]
  not_found: ["{people} [[(|already |now |currently ){action}]]."]
  contradicted: ["{people} [[do not]] {action2}."]
- weight: 2
  source:
    - "- {noun} (required|needed): (no|false)\n- {noun2} (required|needed): (yes|true)\n- {noun3} (enabled|available): (no|false)\n- {noun4} (enabled|available): (yes|true)"
  supported: ["(a|the) {noun} (is not|isn't) (required|needed).", "(you need a {noun2}|a {noun2} is required).", "(there is no {noun3}|the {noun3} is (off|disabled|unavailable)).", "the {noun4} is (on|enabled|available)."]
  contradicted: ["a {noun} [[is (required|needed)]].", "you [[need]] a {noun}.", "[[no]] {noun2} is (required|needed).", "the {noun3} [[is (on|enabled|available)]].", "the {noun4} is [[(off|disabled)]]."]
