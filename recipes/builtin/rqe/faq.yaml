# Questions of the kind that a clinic's FAQ holds, by subject, each with messages that entail it. Model-written.
# A message entails no other question of its subject. | separates the messages.

appointments:
  How do I book an appointment?: I need to see someone this week, how do I arrange it|can i get a slot online or must i phone
  How do I cancel or change an appointment?: something came up and I cant make Thursday|need to move my visit to another day
  What happens if I miss my appointment?: I completely forgot to turn up yesterday, am I in trouble|will I be discharged for not attending
  Can I have an appointment by phone or video?: do I have to come in or can the doctor just call me|are zoom consultations possible
  Can I bring someone with me?: is my daughter allowed in the room with me|I'd like a friend to sit in
  How long is the waiting list?: I was referred in March and have heard nothing, how much longer|how many weeks until I am seen
prescriptions:
  How do I order a repeat prescription?: my tablets are running low, how do I get more|need a refill of my usual meds
  How much do prescriptions cost?: do pensioners pay for their medicines|what is the charge per item
  Can someone else collect my prescription?: I am housebound, can my neighbour pick up my pills|may my son fetch my medication for me
  How do I change my pharmacy?: I want my scripts sent to a different chemist|moved house and need my medicines to go to another drugstore
  What if I run out of medicine at the weekend?: its saturday and I have no tablets left|surgery is closed and my last pill was today
getting here:
  Where can I park?: is there anywhere to leave the car|do you have disabled bays
  Which buses stop at the hospital?: I dont drive, how do I get there by public transport|is there a bus from the station
  Can I get help with travel costs?: the train fare is too much for me, can I claim it back|do you refund petrol money
  Is the building accessible by wheelchair?: I cant manage stairs, is there a lift|will my mobility scooter get in
  What are your opening hours?: are you open on saturdays|what time do you shut tonight
visiting a patient:
  What are the visiting hours?: when can I come and see my mum on the ward|how late can visitors stay
  Can children visit?: may I bring my toddler to see grandad|is there an age limit for visitors
  Can I bring food or flowers?: is it ok to take in a home cooked meal for him|are bouquets allowed on the ward
  Can I stay overnight with a patient?: can I sleep beside my child on the ward|is there a bed for relatives
  Can I visit if I am unwell?: I have a cough, should I stay away from the ward|had a tummy bug yesterday, can I still see dad
medical records:
  How do I get a copy of my records?: I want to see my notes|can you send me my file and scans
  Who can see my records?: will my employer find out what is in my notes|can my parents read my file
  How do I update my contact details?: I have a new phone number|we moved, who do I give the address to
  How do I correct a mistake in my records?: my notes list an allergy that I dont have|there is something wrong in my file
  How do I get a sick note?: my boss wants a certificate for my time off|need a doctors letter for work
the practice:
  How do I register as a new patient?: just moved to the area and need a GP|how do I sign up with you
  How do I make a complaint?: the receptionist was very rude and I want to report it|I am unhappy with my care, who do I write to
  Can I have an interpreter?: my mother only speaks Urdu|I am deaf and need someone to sign
  Can I ask for a female doctor?: I would rather not be examined by a man|is it possible to see a lady doctor
  Can I get a second opinion?: I dont agree with the consultant and want another one to look|can a different specialist review my case
  Which insurance plans do you accept?: do you take Blue Cross|is my policy any good with you
newborn babies:
  How often should I feed my newborn?: she wants milk every hour, is that too much|how many bottles a day for a 2 week old
  How should my baby sleep safely?: is it ok for him to nap on his tummy|can the baby share our bed
  How do I care for the umbilical cord stump?: her belly button is sticky, how do I clean it|when does the cord fall off
  Why does my baby cry so much?: he screams every evening for hours|nothing settles my 5 week old, is it colic
  When can my baby start solid food?: is 4 months too early for baby rice|when do we begin weaning
  How do I treat nappy rash?: his bottom is red and sore|best cream for diaper rash
breastfeeding:
  How do I know my baby is getting enough milk?: I worry my supply is too low|how can I tell she is full after nursing
  What helps sore nipples?: feeding is agony, they are cracked and bleeding|it hurts every time he latches
  How do I store breast milk?: how long does expressed milk keep in the fridge|can I freeze what I pump
  Can I drink coffee while breastfeeding?: does caffeine get into my milk|is a latte ok when nursing
pregnancy:
  Which foods should I avoid in pregnancy?: im 10 weeks, is brie ok|can I eat sushi while expecting
  What helps morning sickness?: 8 weeks along and throwing up all day|how do I stop the nausea in first trimester
  Which vitamins should I take in pregnancy?: do I need folic acid|what supplements for an expectant mum
  When will I have my scans?: at how many weeks is the first ultrasound|when do we get to see the baby
  How do I know that labour has started?: having tightenings every ten minutes, is this it|what do real contractions feel like
plaster casts:
  Can I get my cast wet?: how do I shower with my arm in plaster|my son dunked his cast in the bath
  What can I do about itching under a cast?: can I poke a knitting needle down the plaster, its driving me mad|skin under cast so itchy
  How long will the cast stay on?: when does the plaster come off|how many weeks in a cast for a wrist
  What if my cast feels too tight?: fingers are puffy and tingling since the plaster went on|the cast is squeezing my leg
  Can I walk on my cast?: am I allowed to put weight on the plastered foot|do I have to use the crutches with this cast
hearing aids:
  How do I clean my hearing aid?: the earpiece is blocked with wax|can I wash the mould of my aid
  Where do I get hearing aid batteries?: my aid has gone flat and I have no spares|need more of the little batteries for my aids
  Why does my hearing aid whistle?: it squeals whenever I hug someone|high pitched noise from my aid
  What if I lose my hearing aid?: cant find my left aid anywhere|the dog chewed my hearing aid, can I get another
insulin:
  Where do I inject insulin?: is the thigh or the tummy better for my jab|should I rotate the spots for my insulin pen
  How do I dispose of needles?: what do I do with used pen tips|my sharps bin is full
  Should I take insulin when I am ill?: vomiting and not eating, do I still inject|sick day rules for my insulin
  How often should I check my blood sugar?: how many finger pricks a day|when do I test my glucose
stopping smoking:
  How can I get help to stop smoking?: I want to give up cigarettes but cant do it alone|is there a quit programme
  Are e-cigarettes safer than smoking?: should I switch to vaping|is a vape as bad as tobacco
  Will I gain weight if I stop smoking?: scared of getting fat when I quit|do people pile on pounds after giving up cigarettes
  How do I use nicotine patches?: where do I stick the patch and for how long|can I wear the nicotine patch at night
blood tests:
  Do I need to fast before a blood test?: can I have tea and toast before my bloods|nothing to eat before the cholesterol draw?
  How do I get my blood test results?: had bloods taken last week, who do I ring|can I see my lab numbers online
  What if I am afraid of needles?: I always faint when they take blood|my son is terrified of having blood drawn
  Is bruising normal after a blood test?: my arm is purple where the needle went in|big mark inside my elbow after giving a sample
vaccines for children:
  When are my child's vaccines due?: what jabs does a one year old get|I need the shot schedule for my baby
  What if my child has missed a vaccine?: we are behind with her shots, can she catch up|he never had his preschool booster
  Can my child be vaccinated with a cold?: she is snuffly, should we postpone the jab|runny nose and shots tomorrow, go ahead?
  Is a fever normal after a vaccine?: baby is hot and grumpy after his injections|temperature of 38 since the shots
  Do vaccines cause autism?: I read that the MMR makes kids autistic|is there a link between jabs and autism
contraception:
  Which contraception is right for me?: what birth control choices are there|pill or implant, which is better
  Where can I get emergency contraception?: the condom split last night|need the morning after pill today
  How is a coil fitted?: what happens when they put the IUD in|getting a mirena, what do they do
  How soon can I get pregnant after stopping contraception?: coming off the pill, when does fertility return|how long to conceive after the implant is out
urinary catheters:
  How do I empty my catheter bag?: how often do I drain the leg bag|the urine bag is full, what do I do
  What if my catheter is blocked?: nothing has drained for hours|no urine coming down the tube
  How often is a catheter changed?: when is the tube due to be replaced|how long can the same catheter stay in
  Can I have sex with a catheter?: can we still be intimate with the tube in|is intercourse possible while catheterised
eye drops:
  How do I put in eye drops?: I keep missing my eye with the bottle|whats the technique for the drops
  Can I wear contact lenses with eye drops?: do my lenses have to come out for the drops|contacts ok while using the drops?
  Why do my eye drops sting?: the drops burn when they go in|eyes smart after each drop
  How long do eye drops keep after opening?: bottle has been open two months, still usable?|when do I bin the drops
dental care:
  How often should I see a dentist?: how regular should check ups be for teeth|is once a year enough for the dentist
  What should I do if a tooth is knocked out?: my son lost a front tooth falling off his bike|whole tooth came out at rugby
  When should my child start brushing?: baby has her first tooth, do I clean it|what age for toothpaste
  What helps sensitive teeth?: ice cream makes my teeth zing|sharp twinge with hot drinks in my teeth
sleep apnea machines:
  How do I clean my CPAP machine?: how often do I wash the mask and hose|can the cpap tubing go in the dishwasher
  What if my CPAP mask leaks?: air blows into my eyes all night|mask wont seal
  Can I travel with my CPAP machine?: can the cpap go in hand luggage|taking my breathing machine on holiday
  How many hours a night should I use CPAP?: is four hours with the mask enough|do I have to wear it all night
cancer care:
  Will I lose my hair with chemotherapy?: will chemo make me bald|does the cold cap save your hair
  What should I do about a fever during chemotherapy?: shivering and 38.5 five days after chemo|got a temperature between cycles
  How can I cope with tiredness during cancer treatment?: chemo leaves me with no energy at all|exhausted all the time since radiotherapy began
  Can cancer treatment affect fertility?: will I be able to have kids after chemo|should I freeze my eggs before treatment
mental health:
  How do I get counselling?: I would like to talk to a therapist|can I refer myself for CBT
  What should I do during a panic attack?: heart races and I cant breathe when anxious, how do I calm down|how to get through a wave of panic
  How can I sleep better?: I lie awake for hours every night|tips for dropping off
  How can I support someone with depression?: my husband is very low and I dont know what to say|how do I help a depressed friend
older people:
  How can I prevent falls at home?: mum keeps tripping over, how do we make the house safer|would grab rails stop dad falling
  How do I arrange care at home?: my father needs someone to help him wash and dress|how do we get carers in
  What is a power of attorney?: how can I make decisions for mum when she no longer can|legal paperwork to act for my dad
  Can I borrow a wheelchair or walking frame?: where do we get a zimmer|need a loan of a commode and a chair
