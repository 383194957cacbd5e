"""Reading people's files of trials. Start at `judgments.read_judgments`.

In the order in which a file goes through them:

    files           finds the files, and reads each as a table
    prepare         gives the rows to the user's own function
    columns         says which column plays which role
    sessions        divides the rows among participants, and says who is left out
    conditions      says which condition each was in
    items           matches a row to the study's items, with `names`
    answer_coding   says what a logged answer means
    our_experiment  adds what only our own experiment logs
    stimulus_files  reads the names of pictures and sounds as their words
    lapses          says from those logs what someone did not hear
    checks/         asks whether the rest of the file bears the reading out

`reader` takes each file through these steps. Where learners hear what each participant heard:

    log_files       finds the rows that each participant heard
    logs            puts them in order, and refuses a gap or a repeat
    own_items       reads test trials whose items are that participant's own
    exposure        reads guesses and reaction times, beside the words of the log
    listeners       joins each log and its test items, as the input of a learner
"""
