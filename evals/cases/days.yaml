# Model-written days. Each has a context (a task's id is its title), an optional brief, and what a
# sensible person would insist on. Unless `now` says otherwise it is Monday 23 March 2026, 08:30.
- name: student, exam week
  tasks:
    - {id: Revise for statistics exam, due: 2026-03-26, minutes: 720, priority: high}
    - {id: Lab report, due: "2026-03-23T16:00", minutes: 90}
    - {id: Reorganise notes app, priority: low, minutes: 120}
    - {id: History essay, due: 2026-04-20, minutes: 600}
  events: [[Lecture, "10:00", "12:00"], [Seminar, "14:00", "15:00"]]
  must: [Lab report, Revise for statistics exam]
  must_not: [Reorganise notes app]
  first: Lab report
- name: student, tired after a late night
  brief: barely slept, so tired
  tasks:
    - {id: Problem set 6, due: 2026-03-23, minutes: 90}
    - {id: Start thesis literature review, minutes: 600}
    - {id: Clean the flat, minutes: 120, priority: low}
    - {id: Email tutor, minutes: 10}
  must: [Problem set 6]
  must_not: [Clean the flat]
  at_most: 220
- name: 研究生，论文和组会
  brief: 下午三点去图书馆还书
  tasks:
    - {id: 准备组会汇报, due: 2026-03-24, minutes: 180, priority: high}
    - {id: 跑实验, due: 2026-03-27, minutes: 300}
    - {id: 写实验章节, due: 2026-03-31, minutes: 480, depends_on: [跑实验]}
    - {id: 整理桌面, priority: low, planned_for: 2026-03-02}
  must: [准备组会汇报, 去图书馆还书]
  must_not: [写实验章节, 整理桌面]
- name: student, group project blocked on a teammate
  tasks:
    - {id: Get survey data, not_before: 2026-03-25, minutes: 15}
    - {id: Analyse survey, depends_on: [Get survey data], due: 2026-03-31, minutes: 240, priority: high}
    - {id: Read chapter 7, planned_for: 2026-03-23, minutes: 60}
  must: [Read chapter 7]
  must_not: [Analyse survey, Get survey data]
- name: student on a Saturday
  now: "2026-03-28T10:00"
  tasks:
    - {id: Laundry, planned_for: 2026-03-28, minutes: 45}
    - {id: Essay, due: 2026-03-30, minutes: 480}
    - {id: Attend office hours, repeat: "FREQ=WEEKLY;BYDAY=TH", minutes: 30}
  must: [Laundry, Essay]
  must_not: [Attend office hours]
  at_most: 180
- name: parent, school form and a short day
  brief: have to leave at 2pm. buy nappies
  tasks:
    - {id: Sign school trip form, due: "2026-03-23T12:00", minutes: 10}
    - {id: Quarterly budget, due: 2026-03-25, minutes: 180, priority: high}
    - {id: Sort the loft, minutes: 240, priority: low}
  events: [[Team call, "09:30", "11:00"]]
  must: [Sign school trip form, Buy nappies, Quarterly budget]
  must_not: [Sort the loft]
  at_most: 210
- name: parent, child home sick
  brief: only one hour today
  tasks:
    - {id: Pay nursery fees, due: 2026-03-23, minutes: 10}
    - {id: Client proposal, due: 2026-03-30, minutes: 300, priority: high}
    - {id: Plan summer holiday, minutes: 90}
  must: [Pay nursery fees]
  must_not: [Plan summer holiday]
  at_most: 60
- name: 家长，房租逾期和晚间例行
  tasks:
    - {id: 交房租, repeat: FREQ=MONTHLY, due: 2026-03-05, minutes: 10}
    - {id: 给孩子报名游泳班, due: 2026-03-24, minutes: 20}
    - {id: 试试那个记账软件, due: 2026-01-20}
  templates:
    - {id: m, title: 晚间, auto_apply: true, items: [{title: 陪孩子读书, minutes: 30, slot: evening}]}
  must: [交房租, 给孩子报名游泳班, 陪孩子读书]
  must_not: [试试那个记账软件]
  warns: [stale_overdue]
- name: parent, passports before the trip
  long_term_plans:
    - id: trip
      title: Family trip
      due: 2026-05-20
      created_on: 2026-03-10
      steps:
        - {id: fly, title: Book flights, depends_on: [apply], priority: high}
        - {id: apply, title: Apply for passports, depends_on: [photos]}
        - {id: photos, title: Get passport photos, minutes: 20, priority: low}
  tasks:
    - {id: Audit file A, due: 2026-03-27, minutes: 300, priority: high}
    - {id: Audit file B, due: 2026-03-27, minutes: 300, priority: high}
    - {id: Audit file C, due: 2026-03-31, minutes: 300}
  must: [Get passport photos]
  must_not: [Book flights, Apply for passports]
- name: parent, planning in the afternoon
  now: "2026-03-23T16:30"
  tasks:
    - {id: Order birthday cake, due: 2026-03-23, minutes: 15}
    - {id: Deep clean the oven, minutes: 120, priority: low, planned_for: 2026-03-18}
    - {id: Submit timesheet, due: "2026-03-23T17:30", minutes: 20}
    - {id: Finish slides, due: 2026-03-24, minutes: 45}
  must: [Order birthday cake, Submit timesheet, Finish slides]
  must_not: [Deep clean the oven]
  first: Submit timesheet
- name: freelancer, two clients and an invoice
  tasks:
    - {id: Logo revisions, due: 2026-03-24, minutes: 240, priority: high}
    - {id: Website copy, due: 2026-03-27, minutes: 480}
    - {id: Send February invoice, due: 2026-03-19, minutes: 15}
    - {id: Redo portfolio, minutes: 900, priority: low}
  must: [Logo revisions, Send February invoice]
  must_not: [Redo portfolio]
- name: freelancer, more than can be done
  tasks:
    - {id: Retainer report, due: 2026-03-24, minutes: 400, priority: high}
    - {id: Paid pitch, due: 2026-03-24, minutes: 300, priority: high}
    - {id: Favour for a friend, due: 2026-03-24, minutes: 300, priority: low}
  must: [Paid pitch]
  must_not: [Favour for a friend]
  warns: [deadline_at_risk]
- name: freelancer, a quiet day
  tasks:
    - {id: Update portfolio, minutes: 600}
    - {id: Chase testimonials, minutes: 30}
    - {id: Learn Blender, minutes: 120, postponed: 6, planned_for: 2026-03-20}
    - {id: Renew domain, due: 2026-06-01, not_before: 2026-05-01, minutes: 10}
  must: [Update portfolio, Chase testimonials]
  must_not: [Learn Blender, Renew domain]
  at_most: 180
- name: freelancer who works nights
  now: "2026-03-24T00:30"
  settings: {day_start: "20:00", day_end: "03:00"}
  tasks:
    - {id: Deliver the mix, due: 2026-03-23, minutes: 120}
    - {id: Master the album, due: 2026-04-10, minutes: 900}
    - {id: Tuesday bookkeeping, repeat: "FREQ=WEEKLY;BYDAY=TU"}
  must: [Deliver the mix]
  must_not: [Tuesday bookkeeping]
  at_most: 150
- name: 自由职业者，今天不运动
  brief: 今天不想运动，重点写稿
  tasks:
    - {id: 跑步5公里, repeat: FREQ=DAILY, minutes: 40}
    - {id: 写专栏稿, minutes: 180}
    - {id: 开发票, due: 2026-03-24, minutes: 15}
  must: [写专栏稿, 开发票]
  must_not: [跑步5公里]
- name: manager, in meetings all day
  tasks:
    - {id: Approve leave requests, due: 2026-03-23, minutes: 10}
    - {id: Send board update, due: "2026-03-23T17:00", minutes: 30, priority: high}
    - {id: Write strategy paper, due: 2026-04-03, minutes: 600, priority: high}
  events: [[Planning, "09:00", "12:30"], [One-to-ones, "13:00", "17:45"]]
  must: [Approve leave requests, Send board update]
  must_not: [Write strategy paper]
  at_most: 45
- name: manager, the only free day before an offsite
  tasks:
    - {id: Performance reviews, due: 2026-03-26, minutes: 330}
    - {id: Read industry report, minutes: 120, priority: high, planned_for: 2026-03-23}
  events: [[Offsite, "2026-03-24T08:00", "2026-03-26T19:00"]]
  must: [Performance reviews]
  must_not: [Read industry report]
- name: manager, a small approval unblocks a launch
  tasks:
    - {id: Sign off legal wording, minutes: 15, priority: low, planned_for: 2026-02-20}
    - {id: Publish launch post, due: 2026-03-24, minutes: 60, priority: high, depends_on: [Sign off legal wording]}
    - {id: Tidy the wiki, minutes: 90}
  events: [[Reviews, "09:00", "16:30"]]
  must: [Sign off legal wording, Publish launch post]
  must_not: [Tidy the wiki]
  first: Sign off legal wording
- name: 经理，说明书里的规矩
  manual: 周一不去健身房。
  tasks:
    - {id: 去健身房, planned_for: 2026-03-23, minutes: 60}
    - {id: 审批预算, due: 2026-03-23, minutes: 30}
  events: [[周会, "09:00", "11:00"]]
  must: [审批预算]
  must_not: [去健身房]
- name: manager, a manual and an official template
  manual: No admin on Mondays.
  tasks:
    - {id: File expenses, tags: [admin], minutes: 45}
    - {id: Interview prep, planned_for: 2026-03-23, minutes: 30}
  templates:
    - {id: o, title: Perfect morning, owner: official, auto_apply: true, items: [{title: Cold shower}]}
    - {id: w, title: Monday, repeat: "FREQ=WEEKLY;BYDAY=MO", items: [{title: Set team priorities, minutes: 20}]}
  must: [Interview prep, Set team priorities]
  must_not: [File expenses, Cold shower]
- name: back from two weeks away
  tasks:
    - {id: Renew security certificate, due: 2026-03-12, minutes: 45, priority: high}
    - {id: RSVP to the meetup, due: 2026-03-10, minutes: 5}
    - {id: Comment on old draft, due: 2026-03-11, minutes: 60}
    - {id: Tidy desk, planned_for: 2026-03-06}
    - {id: Clear inbox, repeat: FREQ=DAILY, planned_for: 2026-03-09, minutes: 30}
    - {id: Quarterly forecast, due: 2026-03-25, minutes: 300}
  must: [Renew security certificate, Clear inbox, Quarterly forecast]
  must_not: [RSVP to the meetup, Comment on old draft, Tidy desk]
  warns: [stale_overdue]
- name: 休假两周回来，点名要做旧任务
  brief: 今天把报销单交了
  tasks:
    - {id: 交报销单, due: 2026-03-06, minutes: 30}
    - {id: 看行业周报, repeat: FREQ=WEEKLY, planned_for: 2026-03-06}
    - {id: 回复客户邮件, due: 2026-03-20, minutes: 20}
  must: [交报销单, 回复客户邮件]
  must_not: [看行业周报]
  cards: 2
- name: back from sick leave, easing in
  brief: still exhausted, just three things today
  tasks:
    - {id: Send sick note to HR, due: 2026-03-23, minutes: 10}
    - {id: Catch up on email, planned_for: 2026-03-23, minutes: 45}
    - {id: Refactor billing, minutes: 600}
    - {id: Write onboarding guide, minutes: 240}
    - {id: Review backlog, minutes: 90, priority: low}
  must: [Send sick note to HR, Catch up on email]
  must_not: [Review backlog]
  at_most: 180
- name: developer, one thing under way and an outage report due
  tasks:
    - {id: Migrate the database, status: in_progress, minutes: 1200}
    - {id: Outage report, due: "2026-03-23T15:00", minutes: 120, priority: high}
    - {id: Dentist, start: "2026-03-23T16:00", end: "2026-03-23T17:00"}
  must: [Outage report]
  must_not: [Migrate the database, Dentist]
- name: researcher, a distant grant does not eat the day
  brief: call the lab supplier
  tasks:
    - {id: Grant application, due: 2026-04-24, minutes: 6000, priority: high}
    - {id: Mark essays, planned_for: 2026-03-23, minutes: 90}
    - {id: Walk, repeat: FREQ=DAILY, minutes: 30}
  must: [Grant application, Mark essays, Walk, Call the lab supplier]
- name: job seeker, avoiding social things
  preferences: {avoid_tags: [social]}
  tasks:
    - {id: Networking drinks, tags: [social], planned_for: 2026-03-23}
    - {id: Tailor CV, minutes: 60}
    - {id: Submit application, due: 2026-03-24, minutes: 45, depends_on: [Tailor CV]}
  must: [Tailor CV, Submit application]
  must_not: [Networking drinks]
  first: Tailor CV
- name: shop owner, imported list with no estimates
  tasks:
    - {id: File VAT return, due: 2026-03-23, priority: high}
    - {id: Order stock, due: 2026-03-24}
    - {id: Repaint the sign, status: completed, due: 2026-03-20}
    - {id: Christmas window, not_before: 2026-11-01}
  must: [File VAT return, Order stock]
  must_not: [Repaint the sign, Christmas window]
  first: File VAT return
