# A library's subject, then narrower ones and descriptions that its entries answer. Model-written.

condition: >-
  Skin Cancer=melanoma,basal cell carcinoma,a squamous cell cancer on the nose|Congenital Heart Defects=a hole in the
  heart,a ventricular septal defect,a heart problem from birth|Arthritis=osteoarthritis of the hip,arthritic
  knees,stiff painful joints|Headache=migraine,a pounding head,tension headaches|Anxiety Disorders=panic
  attacks,social anxiety,constant worry|Eating Disorders=anorexia,bulimia,binge eating|Sleep Disorders=insomnia,sleep
  walking,waking up all night|Dementia=Alzheimer's,vascular dementia,going senile|Muscular Dystrophy=Becker MD,limb girdle
  dystrophy|Leukemia=CLL,AML,acute lymphoblastic leukaemia|Lymphoma=Hodgkin's,cancer of the lymph glands|Brain
  Tumors=glioblastoma,a meningioma,a growth in the brain|Sexually Transmitted Diseases=chlamydia,an STD,the clap|Thyroid
  Diseases=Hashimoto's,a goiter,thyroid nodules|Kidney Disease=CKD,failing kidneys,high creatinine|Liver Diseases=fatty
  liver,cirrhosis,a damaged liver|Heart Disease=blocked arteries,angina,a bad heart|Hernia=a groin hernia,a rupture in the
  groin|Fungal Infections=ringworm,candida,a fungus on the skin|Allergy=hay fever,being allergic to cats|Food
  Allergy=a peanut allergy,a reaction to shellfish|Hearing Disorders and Deafness=going deaf,being hard of hearing|Vision
  Impairment and Blindness=losing my sight,poor eyesight|Back Pain=lumbago,a bad back,an aching lower back|Sprains and
  Strains=a twisted ankle,a pulled muscle,a torn ligament|Fractures=a broken wrist,a cracked rib,a broken hip|Burns=a
  scald,a burnt hand|Wounds and Injuries=a deep cut,a gash on the leg|Insect Bites and Stings=a wasp sting,mosquito
  bites|Animal Bites=a dog bite,a cat bite|Poisoning=swallowing weed killer,drinking detergent|Head Injuries=a knock on the
  head,a fractured skull|Spinal Cord Injuries=paraplegia,a broken neck|Peripheral Nerve Disorders=neuropathy,a trapped
  nerve,burning numb feet|Movement Disorders=dystonia,shaking hands|Seizures=convulsions,fits,epileptic attacks|Speech and
  Language Disorders=a stammer,late talking|Autism Spectrum Disorder=Asperger's,being autistic|Drug Use and
  Addiction=being hooked on painkillers,a heroin habit|Depression=feeling low and hopeless,being depressed|Menstruation=heavy
  periods,missed periods|Infertility=trouble conceiving,a low sperm count,blocked tubes|Sexual Problems in Men=premature
  ejaculation,weak erections|Prostate Diseases=prostatitis,a swollen prostate|Overweight and Obesity=too much belly
  fat,weighing 300 pounds|Indigestion=an upset stomach after meals,dyspepsia|Gas=bloating,wind,farting a lot|Abdominal
  Pain=tummy ache,a sore belly,stomach cramps|Rashes=red itchy patches,spots all over|Hair Loss=thinning hair,bald
  patches,hair falling out|Nail Diseases=an ingrown toenail,crumbling nails|Skin Pigmentation Disorders=dark patches on the
  face,melasma,vitiligo|Scars=keloids,acne marks|Tooth Disorders=a cracked tooth,toothache|Eye Infections=a stye,sticky red
  eyes|Dizziness and Vertigo=feeling lightheaded,losing my balance|Fatigue=being tired all the time,having no energy|Cough=coughing
  all night,a tickly chest|Breathing Problems=wheezing,getting out of breath|Muscle Cramps=charley horses,calf spasms at
  night|Bleeding Disorders=hemophilia,von Willebrand disease|Blood Clots=thrombosis,a DVT|Anemia=iron deficiency,a low
  blood count|Viral Hepatitis=hep B,hep C,HCV|Inflammatory Bowel Disease=Crohn's,ulcerative colitis|Autoimmune
  Diseases=lupus,Sjogren's|Staphylococcal Infections=MRSA,staph|Herpes Simplex=cold sores,HSV-2|Parasitic
  Diseases=worms,giardia|Chromosome Disorders=a 15q deletion,trisomy 9|Varicose Veins=bulging leg veins|Memory
  Loss=forgetting things,a poor memory|Frequent Urination=peeing all the time,running to the toilet every hour|Snoring=noisy
  breathing at night|Swollen Lymph Nodes=lumps in the neck glands|Palpitations=a racing heart,skipped beats|Loss of
  Appetite=not wanting to eat|Lung Cancer=a tumour in the lung,NSCLC|Stomach Cancer=gastric carcinoma|Kidney Cancer=renal
  cell carcinoma|Oral Cancer=cancer of the tongue|Uterine Cancer=cancer of the womb,endometrial carcinoma
medicine: >-
  Antibiotics=amoxicillin,penicillin,cipro|Pain Relievers=ibuprofen,painkillers,Tylenol|Antidepressants=sertraline,an
  SSRI,citalopram|Blood Pressure Medicines=lisinopril,amlodipine,BP tablets|Statins=simvastatin,Crestor|Steroids=prednisone,cortisone|Opioids=oxycodone,morphine,codeine|Blood
  Thinners=warfarin,Eliquis|Diabetes Medicines=metformin,gliclazide|Antihistamines=loratadine,allergy pills|Laxatives=senna,Miralax
procedure: >-
  Joint replacement=a new knee,a shoulder replacement|Heart surgery=a valve repair,a triple bypass|Endoscopy=a gastroscopy,a
  camera test|Organ transplantation=a kidney transplant,a new liver|Anaesthesia=a general anaesthetic,being put under|Blood
  tests=a full blood count,my bloods|Plastic surgery=a nose job,a tummy tuck|X-rays=a chest film
