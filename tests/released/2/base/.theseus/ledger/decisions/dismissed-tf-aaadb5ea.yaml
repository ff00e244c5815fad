version: 1
id: tf-aaadb5ea
dismissed: a table of routes
label: steer
detector: function
