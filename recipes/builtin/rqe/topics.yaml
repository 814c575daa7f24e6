# What people ask about a subject X. Model-written.
#   kinds      the subjects that it suits
#   near       topics that answer it in part, so that they serve neither as a match nor as a mismatch
#   weight     how often it is asked, where that is not 1
#   titles     how a library words it; MedQuAD's own wording comes first
#   headings   the same as a heading under X
#   asks       how a message words it; X also becomes "it" or "this"
#   mentions   statements that touch the topic and do not ask about it
# Each list is one text, with | between its items.

overview:
  kinds: condition medicine procedure
  weight: 5
  titles: What is (are) X ?|Do you have information about X|What is X?|X|What do I need to know about X?|What exactly is X?
  headings: Summary|Overview|Definition|Description|About|Introduction|What it is|Key facts
  asks: >-
    what is X?|I would like any information you have on X|please send me information about X|can you explain X in plain
    words|what does X mean?|I have never heard of X, what is it|where can I read more about X|tell me about X|need info on
    X|I want to learn everything I can about X|what exactly is X|looking for literature or a brochure on X|could you tell
    me more about X?|I am writing a school paper on X and need the basic facts|I dont understand what X is|any details on
    X would be appreciated|I would like to know more about X|what can you tell me about X|I can't find anything on X on
    your site|help me understand X
  mentions: I read your page about X|I have looked at lots of information online|The leaflet was not much help|I know what X is

symptoms:
  kinds: condition
  weight: 3
  near: complications diagnosis
  titles: >-
    What are the symptoms of X ?|What are the signs and symptoms of X?|How do I know if I have X?|What does X feel
    like?|What are the warning signs of X?
  headings: Symptoms|Signs and symptoms|What to look out for|Warning signs|Clinical features
  asks: >-
    what are the symptoms of X?|what signs of X should I watch for|is tiredness a symptom of X?|how would I know if I had
    X|what does X look like|does X make you dizzy and sick?|is it normal to have headaches with X|how does X start, what
    do you notice first|can you have X without any symptoms|are these pains typical of X?|does X come with a rash or
    fever|what does X feel like|could my numb fingers be a sign of X|what should I look out for with X|is weight loss part
    of X|I need a list of the early signs of X|how does X show itself in children|do people with X get night sweats?
  mentions: >-
    The symptoms began last spring|My symptoms are pain, swelling and tiredness|She has all the signs|His symptoms are
    getting worse|I had no symptoms at first|I get headaches and feel sick most days

causes:
  kinds: condition
  weight: 4
  near: genes risk contagion
  titles: What causes X ?|What are the causes of X?|Why do people get X?|Why does X happen?|What triggers X?
  headings: Causes|Cause|Causes and risk factors|Why it happens|Triggers
  asks: >-
    what causes X?|why did I get X|what is the reason for X|could stress have brought on X?|how does a person end up with
    X|can a fall or an accident cause X|I want to know why X happens|where does X come from|did something I did give me
    X?|what could be behind X|is X caused by medication?|can mold or chemicals at work lead to X|why does X keep
    happening|what triggers X|nobody can tell me why I have X|is X due to a virus|what would make someone develop X|could
    X be the result of my surgery?|any idea what is causing X|trying to find the root cause of X|is smoking to blame for X
  mentions: >-
    It was caused by a car accident|It causes me a lot of pain|They say that the cause was a virus|This is causing
    problems at home|I am writing cause I am worried|That is why I am writing

treatment:
  kinds: condition
  weight: 7
  near: research alternatives diet exercise specialist
  titles: >-
    What are the treatments for X ?|What to do for X ?|How is X treated?|Is there any treatment for X?|Can X be cured?|How
    can I manage X?|What can I do about X?|What medicines are used for X?|How do I get rid of X?
  headings: Treatment|Treatments|Treatment options|Management|Home care|Therapy|Treatments and drugs|Self-care|First aid
  asks: >-
    how is X treated?|is there a cure for X|what can I do about X|how do I get rid of X|what medicine should I take for
    X|please suggest a remedy for X|is there anything that helps X|what are my options for X|can X be fixed without
    surgery?|I need relief from X|please help me, I cant live with X any longer|what is the best drug for X|would an
    operation help X?|any natural or home remedies for X|how can X be controlled|is there any solution for X|what else can
    we try for X|does acupuncture work for X?|how to stop X|what should I do for X|kindly advise the line of treatment for
    X|can X be reversed|what cream or tablet is good for X|would steroids help with X|how can I help my son with X|what
    do you recommend for X?|is there any hope of healing X|how to overcome X|I am looking for a way to ease X|can stem
    cells treat X|how do I manage X day to day|what can be done for X
  mentions: >-
    I have had treatment for two years|She was treated in hospital|He had surgery last year|I finished my therapy in
    May|The doctor gave me some tablets|I know there is no cure|We are happy with the treatment|It is under control with
    medication|I am being treated by a specialist

diagnosis:
  kinds: condition
  weight: 3
  near: symptoms
  titles: >-
    How to diagnose X ?|How is X diagnosed?|What tests are used to find X?|Is there a test for X?|Is genetic testing
    available for X?|Should I be screened for X?
  headings: Exams and Tests|Diagnosis|Tests and diagnosis|Testing|Screening|Tests
  asks: >-
    how is X diagnosed?|is there a blood test for X|where can I get tested for X|how can I find out for sure whether it is
    X|would X show up on an MRI?|what tests should I ask for to rule out X|can X be detected before birth|how do doctors
    confirm X|I want to be checked for X|can X be missed on a scan|is genetic testing possible for X?|could X be a
    misdiagnosis, how do they tell|which lab does the test for X|do I need a biopsy to know if it is X|how early can X be
    picked up|should my kids be screened for X|what are the criteria for X|how do you check for X
  mentions: >-
    I was diagnosed with X in 2009|My sister has just been diagnosed with X|The diagnosis was X|All the blood tests came
    back normal|She tested positive for X|An MRI scan showed X|I have had many tests|He was recently diagnosed with X

outlook:
  kinds: condition
  weight: 3
  near: complications recovery
  titles: >-
    What is the outlook for X ?|What is the prognosis for X?|What is the life expectancy with X?|Will X get better with
    time?|How long does X last?|What are the survival rates for X?
  headings: Outlook (Prognosis)|Prognosis|Outlook|What to expect|Life expectancy
  asks: >-
    what is the prognosis for X?|how long can someone live with X|will X go away by itself|is X fatal?|does X get worse
    with age|what are the chances of surviving X|how long does X last|will I have X forever|can you lead a normal life
    with X|what can we expect in the years ahead with X|will X come back?|is X permanent|what is the life expectancy with
    X|will he grow out of X|how long until X clears up|can you die from X|how fast does X progress|what are the odds of a
    full recovery from X|how serious is X?|will she ever be normal again after X
  mentions: They told us the prognosis is good|It has lasted three years|I expect to hear from the hospital soon|My aunt died of X

prevention:
  kinds: condition
  weight: 2
  near: contagion risk
  titles: How to prevent X ?|Can X be prevented?|How can I lower my risk of X?|How can I protect myself from X?
  headings: Prevention|Reducing your risk|How to avoid it|Protecting yourself
  asks: >-
    how can I prevent X?|what can I do so I dont get X|is there a vaccine against X|how do we avoid X|how do I keep X from
    coming back|can X be avoided|how can I protect my baby from X|what lowers the chance of X|what precautions stop you
    getting X|could X have been prevented?|I dont want to end up with X, what should I change|any way to ward off X
  mentions: It prevents me from sleeping|I avoid going out now|I had all my vaccines

complications:
  kinds: condition
  weight: 2
  near: symptoms outlook
  titles: >-
    What are the complications of X ?|What other problems can X cause?|What happens if X is not treated?|What are the
    long-term effects of X?|How does X affect the body?
  headings: Possible Complications|Complications|Long-term effects|Associated conditions
  asks: >-
    what complications can X cause?|can X lead to cancer|does X damage the kidneys or heart?|what happens if X is left
    untreated|what are the long term effects of X|can X cause blindness|could X turn into something worse|can X make you
    infertile|does X affect the brain|what other problems come from X|could my hearing loss be a result of X|what are the
    dangers of X|will X harm my liver|can X cause seizures later on?
  mentions: There were no complications at birth|It is complicated to explain|It affects my whole life

inheritance:
  kinds: condition
  weight: 3
  near: genes risk
  titles: Is X inherited ?|How is X inherited?|Does X run in families?|Can I pass X on to my children?|Is X hereditary?
  headings: Inheritance|Inheritance Pattern|Heredity|Family history
  asks: >-
    is X hereditary?|will my children get X|does X run in families|what are the chances our next baby will have X|can X be
    passed down from father to son|my mother had X, will I get it too?|is X genetic|could I be a carrier of X|is X
    dominant or recessive|can X skip a generation|should my grandchildren worry about X|did I get X from my parents|if we
    marry would our kids have X|is X passed on in the genes|how likely is my brother to have X as well
  mentions: Nobody else in the family has it|I have two children|My father had it too|I know it is hereditary|It is a rare genetic condition

genes:
  kinds: condition
  near: inheritance causes
  titles: What are the genetic changes related to X ?|Which genes are involved in X?|What mutation causes X?
  headings: Genetic Changes|Genetics|Genes
  asks: >-
    which gene is responsible for X?|what mutation is found in X|what chromosome is X on|what goes wrong in the DNA in
    X|are there known gene variants for X|is X due to a deletion or a mutation|I need to know the genetic basis of X
  mentions: We saw a geneticist|She carries the gene

frequency:
  kinds: condition
  near: risk
  titles: How many people are affected by X ?|How common is X?|How rare is X?
  headings: Frequency|Statistics|Prevalence|How common it is
  asks: >-
    how common is X?|how many people have X|is X rare|I need statistics on X|what is the incidence of X in the US|how many
    cases of X are there worldwide|what percentage of babies are born with X
  mentions: I am told it is very rare|Many people here have it|It happens frequently

risk:
  kinds: condition
  near: causes inheritance frequency prevention
  titles: Who is at risk for X? ?|What are the risk factors for X?|Who gets X?|Am I at risk of X?
  headings: Risk factors|Who is at risk|Who gets it
  asks: >-
    who is most likely to get X?|am I at risk for X|can young people get X|does being overweight raise the risk of X|is X
    more common in women?|can men get X too|at what age do people get X|what makes you prone to X|what are my chances of
    getting X
  mentions: I dont want to take any risks|I am overweight and I smoke

research:
  kinds: condition
  weight: 2
  near: treatment
  titles: >-
    what research (or clinical trials) is being done for X ?|Are there clinical trials for X?|What is the latest research
    on X?|What are researchers learning about X?
  headings: Research|Clinical trials|Latest research|Studies
  asks: >-
    are there any clinical trials for X?|what is the latest research on X|I would like to take part in a study on X|is
    anyone working on X|any breakthroughs for X|how can I enrol my son in a trial for X|are scientists close to anything
    new for X|I would volunteer for experimental work on X|please send recent papers on X|who is studying X
  mentions: I have done a lot of research online|I read a study about it|ClinicalTrials.gov - Question - general information

support:
  kinds: condition
  near: specialist
  titles: >-
    Where to find support for people with X ?|Are there support groups for X?|Where can carers of people with X get
    help?|How can I cope with X?
  headings: Support Groups|Support|Resources|Coping and support|Help for carers
  asks: >-
    is there a support group for X?|I would like to meet other families with X|are there charities that help people with
    X|who can I talk to about living with X|is there financial help for X|where can caregivers get help with X|any online
    forum for X|is there a foundation or helpline for X|I feel so alone with X, is there a community
  mentions: Thank you for your support|My family is very supportive|I belong to a support group

doctor:
  kinds: condition procedure
  weight: 2
  near: specialist
  titles: >-
    Do I need to see a doctor for X ?|When should I get medical help for X?|When is X an emergency?|Who do I call if I am
    worried about X?
  headings: When to Contact a Medical Professional|When to see a doctor|When to get help|When to call us|Seek urgent help
  asks: >-
    should I see a doctor about X?|do I need to go to the ER for X|when is X bad enough to call someone|is X urgent or can
    it wait until Monday|should I be worried about X and get it looked at|at what point do I take her to hospital with
    X|do I need an appointment for X|when should I ring the nurse about X
  mentions: I have seen three doctors|My doctor is no help|We went to the ER last week|I see my doctor next month

specialist:
  kinds: condition procedure
  weight: 2
  near: treatment doctor support
  titles: How can I find a specialist in X?|What kind of doctor deals with X?|Which hospitals specialise in X?
  headings: Finding a specialist|Specialist centres|Your care team
  asks: >-
    can you recommend a doctor for X?|which hospital is best for X|I am looking for an expert in X near Chicago|what type
    of specialist handles X|is there a clinic for X in my area|who is the leading physician for X|where should we go for X
  mentions: The specialist sent me home|We have been to two hospitals

contagion:
  kinds: condition
  weight: 2
  near: causes prevention
  titles: Is X contagious?|How is X spread?|How do people catch X?|How long is X infectious?
  headings: Transmission|How it spreads|Spread
  asks: >-
    is X contagious?|can I catch X from my husband|can X be spread by kissing or sharing cups|how long is X infectious|is
    it safe to be around my grandchild while I have X|can I give X to other people|how is X transmitted|can you get X from
    a toilet seat|should I keep him away from others with X|can pets pass on X
  mentions: It has spread to my legs|I caught it on holiday

stages:
  kinds: condition
  near: overview
  titles: What are the stages of X ?|What are the types of X?|Are there different kinds of X?
  headings: Stages|Types|Staging
  asks: >-
    what are the stages of X?|what does stage 3 X mean|are there different types of X|how is X graded|how many forms of X
    are there
  mentions: It is at an early stage|They said it was the mild type

diet:
  kinds: condition medicine procedure
  weight: 2
  near: treatment interactions preparation alcohol
  titles: >-
    What special dietary instructions should I follow with X ?|What can I eat with X?|Are there foods to avoid with X?|Do
    I need a special diet for X?
  headings: Diet|Eating and drinking|Eating, diet and nutrition|Food
  asks: >-
    what should I eat with X?|which foods must I avoid with X|is there a special diet for X|can I still have coffee and
    dairy with X|is grapefruit ok with X|I need a meal plan for X|should I cut out salt or sugar because of X|are eggs bad
    with X
  mentions: I eat a healthy diet|I have already cut out sugar|It is worse after eating

exercise:
  kinds: condition procedure
  near: treatment recovery
  titles: Can I exercise with X?|Which exercises help with X?|When can I play sport again after X?
  headings: Exercise|Physical activity|Sport and exercise|Exercises|Keeping active
  asks: >-
    can I go to the gym with X?|what exercises are good for X|is running safe with X|when can I lift weights after X|can
    he still play football after X|is yoga ok with X|how soon can I get back on my bike after X
  mentions: I walk every day|I used to be very active|It began at the gym

pregnancy:
  kinds: condition medicine procedure
  near: precautions complications inheritance
  titles: Is X safe in pregnancy?|How does X affect pregnancy?|Can I breastfeed with X?
  headings: Pregnancy|Pregnancy and breastfeeding|Having a baby
  asks: >-
    I am 12 weeks pregnant, will X harm the baby?|is X a problem while breastfeeding|can I try for a baby with X|does X
    raise the risk of miscarriage|I just found out I am expecting, is X dangerous|is X ok when nursing
  mentions: It started after my last pregnancy|I am not pregnant

alcohol:
  kinds: condition medicine procedure
  near: interactions diet precautions
  titles: Can I drink alcohol with X?|Does alcohol affect X?
  headings: Alcohol|Drinking alcohol
  asks: >-
    can I have a glass of wine with X?|is beer ok with X|do I have to stop drinking because of X|I have a wedding coming
    up, can I drink with X|does booze matter with X
  mentions: I dont drink or smoke|I drink only socially

travel:
  kinds: condition medicine procedure
  near: driving recovery
  titles: Can I fly with X?|Can I travel after X?|What should I know about X when travelling?
  headings: Travel|Flying|Going on holiday
  asks: >-
    is it safe to get on a plane with X?|we have a holiday booked, can I go with X|how soon after X can I fly|can I go
    abroad with X|is a long flight a problem with X
  mentions: We just got back from holiday|I travel a lot

driving:
  kinds: condition medicine procedure
  near: travel recovery precautions
  titles: Can I drive with X?|When can I drive after X?|Does X affect my driving licence?
  headings: Driving|Driving and using machines
  asks: >-
    am I allowed to drive with X?|when can I get behind the wheel after X|can I drive myself home after X|will I lose my
    licence because of X|can I take the car after X
  mentions: I have to drive an hour to the clinic|My wife drives me everywhere

work:
  kinds: condition procedure
  near: recovery contagion
  titles: When can I go back to work after X?|Can I work with X?|How long should my child stay off school with X?
  headings: Returning to work|Work and school|Time off work
  asks: >-
    how long will I be off work with X?|when can I return to my job after X|how much sick leave do I need for X|can she go
    to school after X|what do I tell my boss about time off for X
  mentions: I work in an office|I had to give up my job|Nothing seems to work

usage:
  kinds: medicine
  weight: 4
  near: missed_dose
  titles: >-
    How should X be used and what is the dosage ?|What is the dosage of X ?|How do I take X?|How much X should I
    take?|When should I take X?
  headings: Dosage|How to take it|How and when to take it|Directions|Proper use|Dose
  asks: >-
    how much X should I take?|what is the right dose of X for a child|do I take X in the morning or at night|can I crush
    or split X|how many times a day is X taken|should X be taken with food|what is the maximum daily amount of X|how do I
    use X properly|for how many days do I take X|is 40 mg of X the usual amount|can I increase X|how far apart should the
    doses of X be|how is X given
  mentions: I take 20 mg a day|My dose was raised last month|I use it twice daily|I have been taking X for years

side_effects:
  kinds: medicine procedure
  weight: 5
  near: precautions complications
  titles: >-
    What are the side effects or risks of X ?|What side effects can X cause?|What are the risks of X?|Is X safe?|What are
    the possible complications of X?
  headings: Side effects|Risks|Possible side effects|Risks and complications|Adverse reactions|What can go wrong
  asks: >-
    what are the side effects of X?|can X make you gain weight|since X I feel dizzy and sick, is that related?|does X
    cause hair loss|what are the risks of X|could my rash be from X|what can go wrong with X|are there long term harms
    from X|is diarrhea common after X|can X damage the liver|how dangerous is X|has anyone reported memory problems from
    X|will X make me sleepy|could X be why my legs are swollen|any bad reactions to X?
  mentions: I have had no side effects|They explained the risks to me|The last one gave me side effects

interactions:
  kinds: medicine
  weight: 3
  near: precautions alcohol diet
  titles: >-
    Are there interactions between X and other medications ?|Are there interactions between X and herbs and supplements
    ?|Can I take X with other medicines?|Which drugs interact with X?
  headings: Interactions|Taking it with other medicines|Drug interactions
  asks: >-
    can I take X together with ibuprofen?|does X interact with my blood pressure pills|is it ok to mix X and sleeping
    tablets|will X interfere with the pill|which medicines should not be combined with X|can I use St Johns wort while on
    X|is X safe alongside warfarin|do my vitamins clash with X
  mentions: I take several other medicines|I also take vitamins

ingredients:
  kinds: medicine
  weight: 2
  titles: What are the ingredients of X?|What does X contain?|Is X gluten free?
  headings: Ingredients|What it contains|Inactive ingredients
  asks: >-
    does X contain gluten?|is there lactose in X|what is X made of|is X vegan|I need the list of fillers and dyes in X|does
    X have any soy or peanut in it
  mentions: I have celiac disease

storage:
  kinds: medicine
  weight: 2
  titles: What should I know about storage and disposal of X ?|How should I store X?|How do I dispose of unused X?|Does X expire?
  headings: Storage|Storage and disposal|How to store it
  asks: >-
    does X need to be kept in the fridge?|I left X in a hot car, is it still good|can I use X after the expiry date|how do
    I throw away old X|how long does X keep once opened|X froze by accident, is it ruined|what temperature should X be
    kept at|what do I do with leftover X
  mentions: I got it from the store|I keep forgetting to ask

overdose:
  kinds: medicine
  near: side_effects
  titles: What to do in case of emergency or overdose of X ?|What if I take too much X?|What happens in an overdose of X?
  headings: Overdose|If you take too much|In case of emergency
  asks: >-
    I took a double dose of X by mistake, what now?|my toddler swallowed some X|what happens if you take too much X|how
    much X is toxic|he took the whole pack of X, what should we do|I accidentally took X twice
  mentions: It is all too much for me

missed_dose:
  kinds: medicine
  near: usage
  titles: What should I do if I forget a dose of X ?|What if I miss a dose of X?
  headings: Missed dose|If you forget to take it
  asks: >-
    I forgot my X this morning, should I take it now?|missed two days of X what do I do|do I double up if I skip X|I am
    six hours late with X|didnt take X last night, does it matter
  mentions: I never miss a dose|I forget what the doctor said

stopping:
  kinds: medicine
  near: usage side_effects
  titles: How do I stop taking X?|Can I stop X suddenly?|Does X cause withdrawal?
  headings: Stopping|Stopping treatment|Coming off it|Withdrawal
  asks: >-
    how do I wean off X?|can I just quit X|I feel fine now, do I need to keep taking X|what is the safest way to taper
    X|will I get withdrawal from X|I want to come off X
  mentions: I stopped smoking last year|It never stops

purpose:
  kinds: medicine procedure
  weight: 3
  near: overview action
  titles: Who should get X and why is it prescribed ?|What is X used for?|Why is X needed?|Who needs X?|Why get vaccinated with X ?
  headings: Uses|Why it is done|What it is for|Indications|Benefits|Why you need it
  asks: >-
    what is X for?|why did my doctor order X|do I really need X|is X used for back pain|who should have X|would X be
    right for someone like me|what conditions does X help|what is the point of X|am I a candidate for X
  mentions: I was prescribed X|My doctor recommended X

precautions:
  kinds: medicine procedure
  weight: 2
  near: side_effects interactions pregnancy alcohol driving
  titles: >-
    Are there safety concerns or special precautions about X ?|What important warning or information should I know about X
    ?|Who should not get X and what are its contraindications ?|Who cannot have X?
  headings: Precautions|Warnings|Who can and cannot have it|Contraindications
  asks: >-
    is X safe for someone with kidney disease?|can I have X if I am allergic to sulfa|who should avoid X|is X ok for a 85
    year old|any warnings I should know before X|I have a pacemaker, can I still have X|is X contraindicated in asthma|can
    diabetics have X
  mentions: I am very careful|Nobody warned me

brands:
  kinds: medicine
  near: cost alternatives
  titles: What are the brand names of X ?|What are the brand names of combination products of X ?|Is there a generic version of X?|Who makes X?
  headings: Brand names|Other names|Manufacturer
  asks: >-
    what other names is X sold under?|is there a generic for X|which company makes X|what is X called in Europe|what is
    the trade name of X
  mentions: The pharmacy changed the brand

action:
  kinds: medicine procedure
  near: purpose overview
  titles: What is the action of X and how does it work ?|How effective is X ?|How long does X take to work?|How well does X work?
  headings: How it works|Effectiveness|Success rates
  asks: >-
    how does X work?|how long before X kicks in|does X really work|what is the success rate of X|how long does the effect
    of X last|what does X do in the body|how often does X fail
  mentions: It worked well at first

cost:
  kinds: medicine procedure
  near: brands
  titles: How much does X cost?|Is X covered by insurance?|Where can I buy X?|Do I have to pay for X?
  headings: Cost|Paying for it|Fees
  asks: >-
    what is the price of X?|will Medicare pay for X|I cant afford X, is there help|is X free|where can I purchase X|how
    expensive is X
  mentions: I have no insurance|I have spent a lot of money

alternatives:
  kinds: medicine procedure
  near: brands treatment
  titles: Are there alternatives to X?|What can I have instead of X?
  headings: Alternatives|Other options
  asks: >-
    is there something else instead of X?|I dont want X, what other choices are there|what is a good substitute for X|can
    I switch from X to something different|any way around having X
  mentions: I have no other choice

preparation:
  kinds: procedure
  weight: 3
  near: diet
  titles: How do I prepare for X?|Do I need to fast before X?|What should I do before X?|What should I bring for X?
  headings: How to Prepare|Before the Procedure|Preparation|Getting ready|Before you come in
  asks: >-
    how do I get ready for X?|can I have breakfast before X|do I take my usual tablets on the morning of X|what do I need
    to do the night before X|must I have an empty stomach for X|what should I wear or bring for X|can I drink water before X
  mentions: I have done all the preparation|I was not prepared for this

procedure:
  kinds: procedure
  weight: 3
  near: overview pain
  titles: What happens during X?|How is X done?|How long does X take?|Will I be awake during X?
  headings: How it is performed|During the procedure|What happens|On the day|The procedure
  asks: >-
    what do they actually do in X?|how long does X take|will I be put to sleep for X|can you talk me through X step by
    step|how is X carried out|what happens on the day of X|where do they cut for X
  mentions: The procedure went well|It was done under general anaesthetic

pain:
  kinds: procedure
  near: procedure recovery side_effects
  titles: Does X hurt?|How do I manage pain after X?|Is X painful?
  headings: Pain relief|How it will feel|Managing pain
  asks: >-
    will X hurt?|how sore will I be after X|what painkillers can I take after X|I am scared X will be painful|what can I
    do for the ache since X
  mentions: I am not in any pain

recovery:
  kinds: procedure
  weight: 3
  near: outlook stay pain work exercise driving washing travel
  titles: How long is the recovery from X?|What should I expect after X?|How do I look after myself after X?
  headings: Recovery|After the Procedure|Aftercare|Going home|Recovering at home
  asks: >-
    how long does it take to heal after X?|when will I feel normal again after X|what is the recovery like for X|how do I
    care for myself at home after X|what should I not do after X|how many weeks to get over X|will I need help at home
    following X
  mentions: I recovered well from my last operation

stay:
  kinds: procedure
  near: recovery procedure
  titles: How long will I be in hospital for X?|Can I go home on the day of X?
  headings: Your hospital stay|Length of stay
  asks: how many nights will I be in for X?|is X a day case|will they keep me overnight after X|when will I be discharged after X
  mentions: I was in hospital for a week

washing:
  kinds: procedure
  near: recovery
  titles: When can I shower after X?|Can I have a bath or swim after X?
  headings: Washing|Bathing and showering
  asks: can I get it wet after X?|how soon after X can I have a bath|is it ok to wash after X|when can I go in the pool after X
  mentions: I noticed it in the shower

results:
  kinds: procedure
  weight: 2
  titles: When will I get the results of X?|What do the results of X mean?|What is a normal result for X?
  headings: Results|Normal Results|What Abnormal Results Mean|Getting your results
  asks: >-
    how long until I hear back about X?|my X came back abnormal, what does that mean|who will tell me what X showed|its
    been two weeks since X and no letter, when will I know|can X give a false positive
  mentions: As a result I cannot sleep|My last results were fine
