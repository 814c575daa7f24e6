# The parts of a message around its question, and the names of subjects. Model-written.
# X is the subject; in an aside, another one that the message does not ask about. | separates the items.

openings:
  condition: >-
    I have X|My husband has X|My 6 year old daughter has X|I have been suffering from X for 3 years|my mother is 78 and
    has X|I was diagnosed with X last month|The doctor thinks it may be X|My son was born with X|A friend of mine has
    X|i am a 34 yr old male with X|We were just told our baby has X|My father died of X|I've had X since I was a
    teenager|Dear sir, my brother is a patient of X|I think I might have X|There is X in my family|My wife was treated for
    X in 2011|After many tests they found X|My grandson has been diagnosed with X|I am struggling with X
  medicine: >-
    I take X|I was just prescribed X|My mother is on X|I started X two weeks ago|The doctor put my son on X|I have been on
    X 10 mg for a year|I picked up X from the pharmacy today|I am a nurse and a patient of mine uses X|My husband was
    given X|I am thinking of trying X
  procedure: >-
    I am having X next week|My dad is booked for X|I had X on Monday|They want me to have X|I got a letter about X|My
    daughter needs X|I am on the waiting list for X|My wife just had X|I am nervous about X

asides:
  condition: >-
    I also have X|I had X as a child|They ruled out X|Apart from X years ago I am healthy|At first they thought it was X
  medicine: I used to take X|I am allergic to X|X did nothing for me|Years ago I was given X
  procedure: I had X ten years ago|Last year I had X

fillers: >-
  I am 52 years old|I live in India|I am very worried|Sorry for my English|It has been a hard year for us|I hope this is
  the right place to ask|Otherwise I am in good health|I could not get an appointment|We live far from the city|I dont
  know where to turn|It is getting me down|She is only four

closings: Thank you|thanks|Please help|Please reply|Any help is appreciated|Thanks in advance|Regards [NAME]|Please advise

# A library's name, then what people call it.
lay_names:
  condition: >-
    Hypertension=high blood pressure,high BP|Hypotension=low blood pressure|Myocardial infarction=a heart attack|Heart
    attack=myocardial infarction|Stroke=a CVA,a brain attack|Transient ischemic attack=a mini stroke,TIA|Diabetes=sugar
    disease,high sugar|Hypoglycemia=low blood sugar|Hypothyroidism=an underactive thyroid,low thyroid|Hyperthyroidism=an
    overactive thyroid|GERD=acid reflux,heartburn|Hemorrhoids=piles|Conjunctivitis=pink eye|Influenza=the flu|Common
    cold=a head cold|Herpes zoster=shingles|Varicella=chickenpox|Pertussis=whooping cough|Rubella=German measles|Infectious
    mononucleosis=mono,glandular fever|Tinnitus=ringing in the ears,buzzing in my ears|Vertigo=the room spinning|Syncope=fainting,passing
    out|Epistaxis=nosebleeds|Halitosis=bad breath|Alopecia=hair loss,going bald|Urticaria=hives|Atopic dermatitis=eczema|Acne=pimples,spots|Tinea
    pedis=athlete's foot|Onychomycosis=toenail fungus|Head lice=nits|Warts=verrucas|Pressure ulcers=bed sores|Insomnia=trouble
    sleeping,not being able to sleep|Enuresis=bedwetting|Urinary incontinence=leaking urine,a weak bladder|Urinary tract infection=a
    UTI,a water infection,cystitis|Kidney stones=renal calculi|Kidney failure=renal failure|Gallstones=stones in the gall
    bladder|Constipation=trouble pooping,hard stools|Diarrhea=the runs,loose motions|Gastroenteritis=a stomach bug,stomach
    flu|Nausea and vomiting=throwing up,being sick|Peptic ulcer=a stomach ulcer|Jaundice=yellow skin and eyes|Cirrhosis=a
    scarred liver|Irritable bowel syndrome=IBS|Colorectal cancer=bowel cancer,colon cancer|Leukemia=blood cancer|Melanoma=a
    cancerous mole|Anemia=low iron,low hemoglobin|Deep vein thrombosis=a blood clot in the leg,DVT|Pulmonary embolism=a
    clot in the lung|Atrial fibrillation=afib,AF|Arrhythmia=an irregular heartbeat|Heart failure=CHF,a weak heart|High
    blood cholesterol=high LDL|Atherosclerosis=hardening of the arteries|Edema=swollen ankles,water retention|COPD=emphysema|Pneumonia=a
    lung infection|Allergic rhinitis=hay fever|Sinusitis=a sinus infection|Otitis media=an ear infection|Pharyngitis=a sore
    throat|Myopia=short sight,nearsightedness|Amblyopia=a lazy eye|Strabismus=a squint,crossed eyes|Dental caries=tooth
    decay,cavities|Periodontal disease=gum disease|Canker sores=mouth ulcers|Xerostomia=dry mouth|Dysphagia=trouble
    swallowing|Osteoporosis=brittle bones,thinning bones|Osteoarthritis=wear and tear arthritis,worn joints|Herniated
    disk=a slipped disc|Fractures=a broken bone|Adhesive capsulitis=frozen shoulder|Lateral epicondylitis=tennis
    elbow|Scoliosis=a curved spine|Plantar fasciitis=heel pain|Epilepsy=seizures,fits|Amyotrophic lateral sclerosis=Lou
    Gehrig's disease,ALS,motor neurone disease|Multiple sclerosis=MS|Peripheral neuropathy=nerve damage in my
    feet|Concussion=a bang on the head|Bipolar disorder=manic depression|Attention deficit hyperactivity
    disorder=ADHD|Post-traumatic stress disorder=PTSD|Obsessive-compulsive disorder=OCD|Postpartum depression=postnatal
    depression|Alcohol use disorder=alcoholism,a drinking problem|Obesity=being overweight|Erectile dysfunction=impotence,ED|Benign
    prostatic hyperplasia=an enlarged prostate|Infertility=not being able to get pregnant|Miscarriage=pregnancy
    loss|Dysmenorrhea=period pain|Menopause=the change|Vaginal yeast infection=vaginal thrush|Polycystic ovary
    syndrome=PCOS|Down syndrome=trisomy 21|Sepsis=blood poisoning|Tetanus=lockjaw|Fever=a high temperature|Pruritus=itching|Hyperhidrosis=sweating
    too much|Dyspnea=being short of breath
  medicine: >-
    Acetaminophen=Tylenol,paracetamol|Ibuprofen=Advil,Nurofen|Naproxen=Aleve|Warfarin=Coumadin|Anticoagulants=blood
    thinners|Diuretics=water pills|Statins=cholesterol tablets|Oral contraceptives=the pill,birth control pills|Emergency
    contraception=the morning after pill|Levothyroxine=Synthroid,thyroxine|Atorvastatin=Lipitor|Omeprazole=Prilosec|Sertraline=Zoloft|Fluoxetine=Prozac|Alprazolam=Xanax|Diazepam=Valium|Zolpidem=Ambien|Sildenafil=Viagra|Albuterol=Ventolin,salbutamol,the
    blue inhaler|Furosemide=Lasix|Diphenhydramine=Benadryl|Cetirizine=Zyrtec|Influenza vaccine=the flu shot,the flu
    jab|Epinephrine injection=an EpiPen|Corticosteroids=steroids|Metformin=Glucophage
  procedure: >-
    Colonoscopy=the bowel camera|Upper endoscopy=a gastroscopy,the camera down my throat|Cystoscopy=the bladder camera|MRI
    scan=an MRI|CT scan=a CAT scan|Ultrasound scan=a sonogram|Mammogram=breast screening|Cervical screening=a smear test,a
    pap smear|Electrocardiogram=an ECG,an EKG|Echocardiogram=a heart echo|Coronary angioplasty=a heart stent|Coronary
    artery bypass=a heart bypass|Pacemaker implantation=a pacemaker fitting|Cesarean section=a c-section|Hysterectomy=womb
    removal|Vasectomy=the snip|Tubal ligation=getting my tubes tied|Tonsillectomy=tonsil removal|Appendectomy=appendix
    surgery|Cholecystectomy=gallbladder removal|Mastectomy=breast removal|Knee replacement=a new knee|Shoulder
    arthroscopy=keyhole shoulder surgery|Lumbar puncture=a spinal tap|Bone density scan=a DEXA scan|Tooth extraction=having
    a tooth out|Root canal treatment=a root filling|Laser eye surgery=LASIK|Bariatric surgery=weight loss surgery,a gastric
    sleeve|Hemodialysis=dialysis|Radiation therapy=radiotherapy|Chemotherapy=chemo|Skin biopsy=a skin sample|Liver
    biopsy=a liver sample|Spirometry=a breathing test|Hearing test=an audiogram|Blood transfusion=being given blood|Hernia
    repair=a hernia op|Carpal tunnel release=carpal tunnel surgery|Glucose tolerance test=the sugar drink test|Sleep
    study=an overnight sleep test|Prostate biopsy=a prostate sample|Epidural=the injection in the back|Stress test=a
    treadmill test|Circumcision=foreskin removal|Thyroidectomy=thyroid removal

# Names that look or sound alike, and mean different things.
namesakes:
  condition: >-
    hypertension,hypotension,pulmonary hypertension,intracranial hypertension|hypothyroidism,hyperthyroidism,hypoparathyroidism|hypoglycemia,hyperglycemia|type
    1 diabetes,type 2 diabetes,diabetes insipidus,gestational diabetes|hepatitis A,hepatitis B,hepatitis C,autoimmune
    hepatitis|dysphagia,dysphasia,dysplasia|osteoarthritis,rheumatoid arthritis,osteoporosis,osteomyelitis|vitamin D
    deficiency,vitamin C deficiency,vitamin B12 deficiency,vitamin K deficiency|heart attack,heart failure,heartburn,panic
    attack|chickenpox,smallpox,shingles|measles,German measles,mumps|kidney stones,gallstones,kidney cysts|Crohn's
    disease,ulcerative colitis,irritable bowel syndrome,celiac disease|multiple sclerosis,multiple myeloma,systemic
    sclerosis,tuberous sclerosis|ovarian cyst,ovarian cancer,cervical cancer|hemophilia A,hemophilia B|trisomy 13,trisomy
    18,trisomy 21|cold sores,common cold,canker sores|gout,pseudogout,goiter|glaucoma,glioma,cataract|hiatal
    hernia,inguinal hernia,umbilical hernia|stroke,heat stroke|hyperkalemia,hypokalemia,hypercalcemia|Hodgkin
    lymphoma,non-Hodgkin lymphoma|back pain,neck pain,knee pain,chest pain|prostate cancer,prostatitis,pancreatic
    cancer,pancreatitis|burns,burning mouth syndrome|hair loss,hearing loss,memory loss,weight loss
  medicine: >-
    prednisone,prednisolone,primidone|hydroxyzine,hydralazine,hydrocodone|metformin,metronidazole,metoprolol,methotrexate|clonidine,clonazepam,clozapine|lamotrigine,lamivudine,levetiracetam|tramadol,trazodone|vitamin
    C,vitamin D,vitamin E,vitamin K|amoxicillin,ampicillin,amlodipine|fluoxetine,duloxetine,paroxetine|Celebrex,Celexa|bupropion,buspirone|flu
    vaccine,shingles vaccine,HPV vaccine,MMR vaccine
  procedure: >-
    colonoscopy,colposcopy,colostomy|knee replacement,shoulder replacement,valve replacement|kidney transplant,liver
    transplant,kidney biopsy|hysterectomy,hysteroscopy|MRI scan,CT scan,PET scan|vasectomy,vasectomy reversal|ECG,EEG,EMG
