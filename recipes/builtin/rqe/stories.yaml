# Messages as people write them to a helpdesk: long, indirect, and full of words of other topics. Model-written.
# Under each kind of subject X, the key lists the topics that its messages ask about.

condition:
  treatment:
    - X. Respected sir, my father aged 67 is a case of X since 2 years. Doctors here say nothing can be done. Kindly guide us
    - I have had X for as long as I can remember and have tried everything. Nothing works. There must be something out there
    - need help with X. its ruining my life, i cant sleep cant work. doctor just shrugs
    - X. My wife was diagnosed in June after an MRI and a biopsy. Her symptoms are worse each week. Is there anything we can do for her?
    - My son has X caused by a genetic mutation. We would travel anywhere in the world for something that makes him better
    - X medicine. pls tell me name of tablet for this problem i am poor and cannot go to hospital
    - I saw on TV that cannabis oil is good for X. Is that true? My tests were all normal but I still have the pain
    - X. The antibiotics did not clear it and the cream made it worse. What is the next step
    - hi my gran has X and is in a lot of discomfort, what can we give her to make it easier
    - Has anyone had success with laser or injections for X? I was diagnosed at 30 and I am now 58
    - X - I am scheduled for surgery but would prefer to avoid it. Are there other ways
    - i got X after an infection last year. how can i get back to normal. give me some tips
    - My baby is suffering with X. Please tell me what to do, I am sending her reports
    - Is X curable or not. if yes then how
    - X. I am desperate. Please somebody help my brother, he has been like this for 3 years
    - What does one take for X when over the counter stuff doesnt touch it
    - The cause of my X was never found. I no longer care why, I just want it gone
    - Would physiotherapy or massage do any good for X? It runs in my family and my mother swore by it
    - X. Is chemo or radiation used for this, or is an operation the only way
    - Dear doctor I have X problem. please suggest me
    - can homeopathy or ayurveda correct X. i am 24 yrs old unmarried
    - My doctor wants to start me on a strong drug for X. Is there a gentler one that does the same job
    - X, 5 months now. seen two doctors, had xrays. still no better. any suggestions?
    - We need a solution for X in a 9 year old. She was tested at the childrens hospital and it is confirmed
    - How do you deal with X flare ups at home
    - X. is there a device or a brace or anything that would improve it
    - I want to know if a transplant would be possible for my uncle who has X
    - what are the current guidelines for managing X in the elderly
  treatment research:
    - ClinicalTrials.gov - Question - general information. My daughter has X. Is there any new therapy or any study she could join?
    - X. I heard that gene therapy is being tried. Is it available yet and how do we get it
    - Anything new on the horizon for X? The standard drugs have stopped working for me
    - I have lived with X for 20 years and wonder if there are recent advances toward a cure
  treatment specialist:
    - X. we are in Pakistan and no doctor here knows about it. where can we take him for treatment
    - I need someone who can actually fix my X. Which centre does the operation
  treatment causes:
    - X. why is this happening to me and what can I do about it
    - My husband keeps getting X. What brings it on and how do we make it stop
    - I would like to know the reason for X and the remedy
    - Ever since my baby was born I have X. Is it hormones? Is there something I can take?
  treatment outlook:
    - My nephew has X. Can it be cured and how long does he have
    - X. will it heal if I leave it or do I need an operation
  treatment diagnosis:
    - I suspect X. What tests would confirm it and what is done about it then
  overview:
    - X
    - X. I was told today that I have this and the doctor had no time to explain. I would like to read up on it
    - My granddaughter was just diagnosed with X after genetic testing. We know nothing about it. Anything you can send would help
    - X - please mail me whatever booklets you have. I do not own a printer
    - I saw X written on my discharge papers. No one mentioned it. What is that
    - Looking for info on X, my coworker has it and I want to understand what she is going through
    - is X the same thing as what my mom had, I cannot find a definition anywhere
    - X. My scan report says this. Can you put it in layman's terms
    - I am a nursing student doing a presentation on X and need reliable sources
    - My brother is being treated for X. The family would like to be better educated about this condition
    - I typed X into your search and got nothing. Do you have a page on it
    - X. want to know about this disease in detail
    - The death certificate lists X. Could you explain what this is
  overview treatment:
    - X. My friend's child has it. I'd like to know what it is and what can be done
    - Please send all information on X including any therapy that is available
  overview symptoms:
    - what is X and how does it affect a person
  causes:
    - X. I am fit, dont smoke, eat well and was treated straight away. So how on earth did I get this
    - My father worked with solvents for 30 years and now has X. Is there a connection?
    - Could the anaesthetic I had in March have anything to do with my X
    - X every morning for a month. tests normal. what could it be from
    - We lost our baby to X. Was it something I did while I was pregnant?
    - I served in Vietnam and have X. Has it been linked to Agent Orange
    - Does drinking a lot of soda give you X
    - X. It came on suddenly after the flu. The tablets control it but I would like to understand what started it
    - is it possible that a blow to the head years ago is responsible for my X
    - Why would a healthy teenager suddenly get X
    - X. is this from lack of some vitamin
    - I keep getting X on and off. What does this indicate
  symptoms:
    - X. I have been tired, achy and my hands shake. Does that sound like it?
    - My sister has X and lately she is confused and falls a lot. Is that part of the illness
    - I am being treated for X. Is it usual to feel itchy all over with this
    - What do the first days of X look like? I was exposed last week and want to know what to watch for
    - X. does it always hurt or can it be painless
    - can X affect only one side of the body
    - My doctor mentioned X but I dont have a fever. Would I have one
    - How can you tell that a baby has X, what would a parent notice
  diagnosis:
    - X. Three doctors, three opinions. Is there a definitive way to find out
    - I have all the symptoms of X but my doctor wont listen. What should I ask him to order
    - My cousin has X and we want to have our son checked. Who does that and is it just a blood sample?
    - X. My result was negative but I still feel ill. How accurate is the test
    - Is there any way other than a spinal tap to identify X
    - I would like to be evaluated for X. I was treated for something else for years and it never helped
    - Can an ultrasound at 20 weeks see X
    - X. how do they know it is this and not something similar
    - can X be established at autopsy or from old samples
  outlook:
    - X. My mum is 81 and has refused further treatment. How much time are we looking at
    - I was diagnosed with X at 19. What will my life be like at 50
    - My son had surgery for X as a baby. Will he be able to walk, go to school, be independent?
    - X. It has been six weeks. Is it ever going to end
    - Once you have had X can you get it again or is that it
    - X stage 4. what percent make it five years
    - Will I end up in a wheelchair with X
    - X. the doctor says wait and see. do these things usually resolve
    - I finished treatment for X in 2010 and have been well. Am I considered cured now
    - What is the oldest anyone has lived with X
  inheritance:
    - X. My husband's brother has it. We are planning a family and are anxious about the odds
    - My grandfather, father and aunt were all diagnosed with X. Does this mean that I am next
    - I have X and was treated successfully. My daughter is expecting. Could the baby be affected?
    - X. Neither of us has it, so how can our son? Would a second child have it too
    - Is X something that comes down the mother's side
    - I am adopted and have learnt that my birth mother had X. Should I be concerned for my own kids
    - X. is it familial or just bad luck
  inheritance diagnosis:
    - X runs in my family. Could I have it too and how do I get tested
  complications:
    - I had X as a child and was treated. Now at 45 I have kidney trouble. Could the two be related
    - X. my husband refuses to take anything for it. what is he risking
    - Does having X make you more likely to get dementia or a stroke
    - X. since the diagnosis my eyesight has gone downhill. can it do that
    - Can X spread to other organs
  prevention:
    - X. My mother suffered terribly from it. What can I do now at 40 so that it never happens to me
    - We are going to Africa and have heard about X. Should we take something beforehand
    - I have been treated for X three times. How do I make sure there is no fourth
    - There is an outbreak of X at the nursery. How do we stay clear of it
  contagion:
    - X. I am on day 4 of the tablets. My daughter is pregnant and wants to visit. Is that safe for her
    - My boyfriend was diagnosed with X. We share a bed and towels. Am I going to get it
    - A resident at the home where I work has X. Do we need gloves and masks
    - X. can it live on clothes and furniture
  research:
    - X. I am willing to be a guinea pig if it helps others. Do you need patients
    - I would like to donate my records and samples to whoever is investigating X
    - ClinicalTrials.gov - Question - specific study. Is the X trial still recruiting and would I qualify at 72
    - Has there been any progress on X since the article of 2012
  specialist:
    - X. We have just moved to Ohio and need a doctor who knows this condition
    - My GP admits he has never seen X. Who should he refer me to
    - Which department do I book for X, neurology or orthopedics
  support:
    - X. I look after my wife alone and I am worn out. Is there any organisation for people like us
    - I would love to hear from other parents of kids with X
    - We cannot pay the bills since my husband got X. Who can assist us
  doctor:
    - X since last night. is this something for A&E or do I just rest
    - My 2 year old has X but is playing and eating. Does she have to be seen
  diet:
    - X. the hospital gave me no advice on meals. what is good and what is bad for me
    - Is it true that people with X should not have tomatoes or red meat
  risk:
    - I thought X was only in old people. Can it happen at 25
    - Are black women more prone to X
  frequency:
    - X. we were told there are only a handful of cases. how many are known
  genes:
    - X. The lab found a variant on chromosome 7. Is that the one that is involved

medicine:
  side_effects:
    - X. Started it ten days ago for my blood pressure and now I have a dry cough and odd dreams. Coincidence?
    - My mother has been confused ever since they put her on X. Has this been seen before
    - I have taken X for 15 years. What is it doing to my body
    - X. I want to know what I am in for before I start
    - does X affect sex drive or fertility in men
  usage:
    - X. The label says take as directed but nobody directed me
    - My son weighs 18 kg. The bottle of X only has adult amounts
    - I take X at 8 and my other pills at noon. Would bedtime be better
    - X. I cannot swallow tablets, can it be dissolved
  interactions:
    - X. My dentist has given me an antibiotic. I am on this already for my heart. Any problem having both
    - I take X, aspirin, fish oil and a statin. Do any of these fight each other
  ingredients:
    - X 20 mg. I have celiac disease and need to know whether this manufacturer uses wheat starch
    - I am allergic to red dye and corn. Are either in X
  storage:
    - X. We had a power cut for two days and the fridge got warm. Do I need a new supply
    - Found some X from 2011 in the cupboard. Any good?
  stopping:
    - X. I have been on it for 6 years and hate the side effects. How do I get off it without being ill
  purpose:
    - X. Found this among my father's pills and he cant remember why he has it
    - I was given X but I dont have the illness on the leaflet. Is it used for other things
  overview:
    - X. I would like to read about this drug before I agree to it
    - X
  precautions:
    - X. I have glaucoma and only one kidney. Is it alright for me
  cost:
    - X. My copay has gone to 300 dollars. Is there a cheaper way to get it

procedure:
  preparation:
    - X on Friday at 2. The letter says nil by mouth but not from when. And my diabetes tablets?
    - I have lost the instruction sheet for my X. Is there anything I have to stop or do first
  recovery:
    - X was 3 weeks ago and I am still tired and swollen. Is that about right for this stage
    - I live alone. After X how long before I can manage stairs and shopping
    - "X: any dos and donts for the first fortnight"
  side_effects:
    - X. I am 79 with a bad heart. What are the chances that something goes badly
    - My friend got an infection and a clot from X. How often does that happen
  procedure:
    - X. I like to know exactly what is going to be done to me. Is it a needle, a tube, how long am I in there
  doctor:
    - Had X two days ago, now the wound is hot and oozing and I feel shivery. Who do I ring
    - bleeding a fair bit since X, is this an emergency
  results:
    - X was on the 3rd. Should I have heard by now or is no news good news
  purpose:
    - I feel perfectly well so I cant see why I have been sent for X
  overview:
    - X. The consultant mentioned this and I nodded but I have no idea what it is
