# Model-labelled. The first four frames are for choosing settings, and the last four are held out.
# A frame's first five examples are learned from, and its other eight are scored.
Refund:
  definition: money goes back to a customer
  words: [refund.v, reimburse.v, refund.n]
  roles: {Merchant: who pays the money back, Customer: who gets it, Sum: how much, Purchase: what the money had been paid for, Time: when}
  examples:
    - "[Merchant: The airline] *refunded* [Customer: us] [Sum: €240] [Purchase: for the cancelled flight]."
    - "[Customer: I] was *reimbursed* [Time: last week], thanks."
    - "Can [Merchant: you] *refund* [Sum: the full amount] [Customer: to my mother]?"
    - "We are still waiting for a *refund* [Sum: of $35] [Merchant: from the hotel]."
    - "[Sum: Half the deposit] was *refunded* [Time: on 3 May] [Merchant: by the agency]."
    - "[Merchant: Halden] will *reimburse* [Customer: the tenant] [Purchase: for the repairs] [Time: within 30 days]."
    - "hi, [Merchant: you] only *refunded* [Customer: me] [Sum: 12 dollars] and I paid 40"
    - "[Customer: Passengers] were *refunded* [Sum: £80 each] [Time: after the strike]."
    - "Please issue a *refund* [Purchase: for order 5521]."
    - "[Merchant: The insurer] refused to *reimburse* [Customer: her] [Purchase: for the scan]."
    - "[Sum: The €15 fee] has been *refunded* [Customer: to the cardholder]."
    - "[Time: Yesterday] [Merchant: support] *refunded* [Sum: $9.99], but nothing has arrived."
    - "He asked for a *refund* [Sum: of 200 euros] [Purchase: for the broken chair]."
Prescribing:
  definition: A clinician orders a drug for a patient.
  words: [prescribe.v, titrate.v, prescription.n]
  roles: {Prescriber: the doctor or nurse, Drug: the medicine, Patient: who is to take it, Indication: the illness that it is for, Dose: how much of it}
  examples:
    - "[Prescriber: Dr Rao] *prescribed* [Drug: amoxicillin] [Indication: for an ear infection]."
    - "[Patient: She] was *prescribed* [Drug: metformin] [Dose: at 500 mg twice daily]."
    - "[Prescriber: We] *titrated* [Drug: lisinopril] [Dose: to 20 mg]."
    - "[Prescriber: The GP] *prescribed* [Patient: him] [Drug: a steroid cream]."
    - "A *prescription* [Drug: for sertraline] was sent to the pharmacy."
    - "[Patient: The patient] was *prescribed* [Drug: warfarin] [Indication: for atrial fibrillation] [Prescriber: by cardiology]."
    - "[Drug: Gabapentin] was *titrated* [Dose: to 900 mg a day]."
    - "[Prescriber: Her dentist] *prescribed* [Patient: her] [Drug: ibuprofen] and sent her home."
    - "Do not *prescribe* [Drug: aspirin] [Patient: to children]."
    - "He lost his *prescription* [Drug: for insulin]."
    - "[Prescriber: I] have *prescribed* [Drug: omeprazole] [Indication: for reflux]."
    - "[Patient: Mr Okafor], 71, was *prescribed* [Drug: furosemide] [Dose: at 40 mg]."
    - "[Prescriber: The night team] *titrated* [Drug: morphine] [Indication: for pain]."
Rollback:
  definition: undoing a software release
  words: [roll back.v, revert.v, rollback.n]
  roles: {Engineer: person or team doing it, Change: "release, commit or config that is undone", Version: what it goes back to, Reason: why, Time: when}
  examples:
    - "[Engineer: Priya] *rolled back* [Change: the deploy] [Time: at 09:14]."
    - "[Change: The config] was *reverted* [Version: to v2.3] [Reason: because logins failed]."
    - "[Engineer: We] *rolled* [Change: it] *back* [Version: to the last good build]."
    - "The *rollback* [Change: of the schema change] took an hour."
    - "[Reason: Due to high error rates], [Engineer: on-call] *reverted* [Change: commit 4f2a]."
    - "[Engineer: The platform team] *rolled back* [Change: release 41] [Version: to 40] [Time: on Tuesday]."
    - "[Change: That patch] got *reverted* [Engineer: by Sam] [Time: this morning]."
    - "Should [Engineer: I] *roll* [Change: the migration] *back*?"
    - "A *rollback* [Version: to the previous image] fixed it."
    - "[Engineer: Ops] *reverted* [Change: the firewall rule] [Reason: because it blocked payments]."
    - "[Time: At 14:02] [Engineer: we] *reverted* [Version: to the old driver]."
    - "[Change: Both changes] were *rolled back* [Reason: due to a memory leak]."
    - "[Engineer: Nobody] wants to *revert* [Change: a week of work]."
Indemnity:
  definition: One party promises to cover another's losses.
  words: [indemnify.v, indemnity.n]
  roles: {Indemnitor: the party that pays, Indemnitee: the protected party, Loss: the claims or damage covered, Cap: the most that is paid}
  examples:
    - "[Indemnitor: The Supplier] shall *indemnify* [Indemnitee: the Buyer] [Loss: against all third-party claims]."
    - "[Indemnitee: Directors] are *indemnified* [Indemnitor: by the company] [Cap: up to $2 million]."
    - "[Indemnitor: You] agree to *indemnify* [Indemnitee: us] [Loss: for any loss of data]."
    - "The lease has an *indemnity* [Loss: for flood damage]."
    - "[Indemnitor: Vantor] *indemnified* [Indemnitee: its distributors]."
    - "[Indemnitor: Tenant] will *indemnify* [Indemnitee: Landlord] [Loss: from any injury on the premises]."
    - "[Indemnitee: The bank] was *indemnified* [Loss: against tax liabilities] [Cap: up to €5m]."
    - "[Indemnitor: Neither party] must *indemnify* [Indemnitee: the other] [Loss: for lost profits]."
    - "They want an *indemnity* [Indemnitor: from the seller] [Loss: against patent suits]."
    - "[Indemnitor: The Licensor] *indemnifies* [Indemnitee: the Licensee and its affiliates] [Cap: up to the fees paid]."
    - "[Indemnitee: Volunteers] shall be *indemnified* [Indemnitor: by the Council]."
    - "[Indemnitor: We] cannot *indemnify* [Indemnitee: you] [Loss: against your own negligence]."
    - "Clause 9 gives an *indemnity* [Cap: of up to £100,000]."
Referral:
  definition: sending a patient on to a specialist
  words: [refer.v, referral.n]
  roles: {Referrer: clinician who sends them, Patient: person sent, Service: specialist or clinic they go to, Problem: what it is about, Time: when}
  examples:
    - "[Referrer: Her GP] *referred* [Patient: her] [Service: to dermatology] [Problem: for a mole]."
    - "[Patient: He] was *referred* [Time: in June] [Problem: with chest pain]."
    - "Please *refer* [Patient: Mrs Lind] [Service: to the falls clinic]."
    - "A *referral* [Service: to physiotherapy] was declined."
    - "[Patient: The boy] was *referred* [Referrer: by the school nurse]."
    - "[Referrer: I] have *referred* [Patient: him] [Service: to Dr Adeyemi] [Problem: for his knee]."
    - "[Patient: Pt] was *referred* [Service: to ENT] [Referrer: by urgent care] [Time: on 4 March]."
    - "She needs a *referral* [Service: to a neurologist] [Problem: for migraines]."
    - "[Time: Last year] [Referrer: the practice] *referred* [Patient: 212 patients] [Service: to the hospital]."
    - "[Patient: A 54-year-old woman] was *referred* [Problem: with weight loss]."
    - "Could [Referrer: you] *refer* [Patient: my father] [Service: to a memory clinic]?"
    - "We got a *referral* [Referrer: from the midwife]."
    - "[Referrer: The optician] did not *refer* [Patient: her] [Time: until May]."
Sublease:
  definition: A tenant rents their space on to somebody else.
  words: [sublet.v, sublease.v, sublease.n]
  roles: {Tenant: the original renter, Premises: the space, Subtenant: the new occupier, Rent: the price, Term: for how long}
  examples:
    - "[Tenant: Acme] *sublet* [Premises: the third floor] [Subtenant: to a law firm] [Rent: for $8,000 a month]."
    - "[Premises: The flat] was *subleased* [Term: for six months]."
    - "[Tenant: The Tenant] may not *sublet* [Premises: any part of the Premises]."
    - "They signed a *sublease* [Premises: of the warehouse] [Subtenant: to Halden]."
    - "[Tenant: I] am *subletting* [Premises: my room] [Term: until August] [Rent: at £500]."
    - "[Tenant: The bank] *subleased* [Premises: two floors] [Subtenant: to a startup] [Term: for three years]."
    - "[Premises: Unit 4] was *sublet* [Tenant: by the previous tenant] [Rent: for €900 a month]."
    - "Can [Tenant: we] *sublet* [Subtenant: to a friend] [Term: for the summer]?"
    - "The *sublease* [Premises: of the shop] ends soon."
    - "[Tenant: She] *sublet* [Premises: her studio] [Rent: at twice the rent] and was evicted."
    - "[Premises: The offices] are being *subleased* [Subtenant: to a charity] [Term: until 2027]."
    - "[Tenant: Lessee] shall not *sublease* [Premises: the parking spaces] without consent."
    - "[Tenant: Students] often *sublet* [Premises: their rooms] [Subtenant: to tourists]."
Chargeback:
  definition: a cardholder contests a card payment
  words: [dispute.v, charge back.v, chargeback.n]
  roles: {Cardholder: customer who complains, Transaction: the payment in question, Bank: card issuer that handles it, Grounds: why they say it is wrong, Time: when}
  examples:
    - "[Cardholder: The customer] *disputed* [Transaction: the $60 charge] [Bank: with her bank]."
    - "[Transaction: Two payments] were *disputed* [Grounds: as fraud] [Time: on Monday]."
    - "[Cardholder: He] *charged back* [Transaction: the order] [Grounds: because it never came]."
    - "We received a *chargeback* [Transaction: on invoice 7] [Bank: from Visa]."
    - "[Cardholder: I] want to *dispute* [Transaction: this transaction]."
    - "[Cardholder: A guest] *disputed* [Transaction: the minibar bill] [Bank: through Amex] [Time: last week]."
    - "[Transaction: The renewal] was *disputed* [Cardholder: by the cardholder] [Grounds: as a duplicate]."
    - "if you dont answer [Cardholder: i] will *dispute* [Transaction: it] [Bank: with my credit union]"
    - "There is a *chargeback* [Transaction: on the March payment]."
    - "[Cardholder: She] *disputed* [Transaction: three withdrawals] [Grounds: because her card was stolen]."
    - "[Time: In April] [Cardholder: forty buyers] *disputed* [Transaction: their purchases]."
    - "[Cardholder: They] *charged* [Transaction: the deposit] *back* [Time: yesterday]."
    - "[Transaction: It] can be *disputed* [Bank: with the issuer] [Time: within 60 days]."
Calibration:
  definition: adjusting an instrument against a standard
  words: [calibrate.v, recalibrate.v, calibration.n]
  roles: {Technician: who does it, Device: the instrument, Standard: the reference used, Tolerance: how exact it must be, Time: when}
  examples:
    - "[Technician: Jo] *calibrated* [Device: the scale] [Standard: against a 1 kg weight]."
    - "[Device: The probe] was *recalibrated* [Tolerance: to within 0.1 °C] [Time: on 2 May]."
    - "The *calibration* [Device: of the flow meter] is overdue."
    - "*Calibrate* [Device: the pH meter] [Standard: with fresh buffer] [Time: before each run]."
    - "[Device: All gauges] are *calibrated* [Technician: by an outside lab]."
    - "[Technician: The vendor] *recalibrated* [Device: both sensors] [Time: last Friday]."
    - "[Device: Pipette 3] was *calibrated* [Standard: against distilled water] [Tolerance: to within 1%]."
    - "[Technician: We] forgot to *calibrate* [Device: the torque wrench]."
    - "*Calibration* [Device: of the spectrometer] [Technician: by QA] found no drift."
    - "[Time: Every morning] [Technician: the operator] *calibrates* [Device: the detector] [Standard: with a test gas]."
    - "[Device: The thermometers] must be *calibrated* [Standard: against a certified reference]."
    - "[Technician: Maintenance] *recalibrated* [Device: it] [Tolerance: to half a millimetre]."
    - "Has [Technician: anyone] *calibrated* [Device: the oven] [Time: this month]?"
